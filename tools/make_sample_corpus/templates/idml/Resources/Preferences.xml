<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<idPkg:Preferences xmlns:idPkg="http://ns.adobe.com/AdobeInDesign/idml/1.0/packaging" DOMVersion="8.0">
  <DocumentPreference PageWidth="595" PageHeight="842" PagesPerDocument="1" FacingPages="false"/>
</idPkg:Preferences>
