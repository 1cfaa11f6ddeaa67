<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<idPkg:Story xmlns:idPkg="http://ns.adobe.com/AdobeInDesign/idml/1.0/packaging" DOMVersion="8.0">
  <Story Self="u20">
    {% for block in sample.blocks() %}
    <ParagraphStyleRange AppliedParagraphStyle="ParagraphStyle/{{ block.kind }}">
      <CharacterStyleRange AppliedCharacterStyle="CharacterStyle/$ID/[No character style]"><Content>{{ block.text }}</Content><Br/></CharacterStyleRange>
    </ParagraphStyleRange>
    {% endfor %}
  </Story>
</idPkg:Story>
