<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<idPkg:Spread xmlns:idPkg="http://ns.adobe.com/AdobeInDesign/idml/1.0/packaging" DOMVersion="8.0">
  <Spread Self="u10" PageCount="1" ItemTransform="1 0 0 1 0 0">
    <Page Self="u11" Name="1" GeometricBounds="0 0 842 595" ItemTransform="1 0 0 1 -297.5 -421"/>
    <TextFrame Self="u12" ParentStory="u20" PreviousTextFrame="n" NextTextFrame="n" ContentType="TextType" ItemLayer="u1" ItemTransform="1 0 0 1 -297.5 -421">
      <Properties><PathGeometry><GeometryPathType PathOpen="false"><PathPointArray>
        {% for corner in ["72 72", "72 770", "523 770", "523 72"] %}
        <PathPointType Anchor="{{ corner }}" LeftDirection="{{ corner }}" RightDirection="{{ corner }}"/>
        {% endfor %}
      </PathPointArray></GeometryPathType></PathGeometry></Properties>
    </TextFrame>
  </Spread>
</idPkg:Spread>
