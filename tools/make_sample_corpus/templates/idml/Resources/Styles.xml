<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<idPkg:Styles xmlns:idPkg="http://ns.adobe.com/AdobeInDesign/idml/1.0/packaging" DOMVersion="8.0">
  <RootParagraphStyleGroup Self="u2">
    <ParagraphStyle Self="ParagraphStyle/title" Name="title" PointSize="26" FontStyle="Bold" SpaceAfter="14"/>
    <ParagraphStyle Self="ParagraphStyle/heading" Name="heading" PointSize="14" FontStyle="Bold" SpaceBefore="14" SpaceAfter="8"/>
    <ParagraphStyle Self="ParagraphStyle/paragraph" Name="paragraph" PointSize="11" SpaceAfter="8"/>
  </RootParagraphStyleGroup>
</idPkg:Styles>
