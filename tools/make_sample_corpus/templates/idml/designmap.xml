<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<?aid style="50" type="document" readerVersion="6.0" featureSet="257" product="8.0(370)" ?>
<Document xmlns:idPkg="http://ns.adobe.com/AdobeInDesign/idml/1.0/packaging" DOMVersion="8.0" Self="d" StoryList="u20" ActiveLayer="u1">
  <idPkg:Styles src="Resources/Styles.xml"/>
  <idPkg:Preferences src="Resources/Preferences.xml"/>
  <Layer Self="u1" Name="Text" Visible="true"/>
  <idPkg:Spread src="Spreads/Spread_u10.xml"/>
  <idPkg:Story src="Stories/Story_u20.xml"/>
</Document>
