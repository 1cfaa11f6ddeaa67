// The PDF's layout. Its content arrives as JSON from `document.py`, and is never read as markup.
#let report = json(bytes(sys.inputs.report))
#let (navy, grey) = (rgb("#1F3A5F"), rgb("#667085"))

#set document(title: report.title, author: report.creator)
#set text(font: ("FiraGO", "Noto Sans CJK JP"), size: 8pt, lang: "en", top-edge: 1em, bottom-edge: -0.35em)
#set text(cjk-latin-spacing: none, overhang: false)
#set par(leading: 0pt, spacing: 0pt, linebreaks: "simple")
#set page(paper: "a4", flipped: true, margin: (rest: 40pt, bottom: 48pt), footer-descent: 14pt)
#set page(footer: pad(x: 4pt, text(grey)[
  #report.footer #h(1fr) Page #context counter(page).display("1 of 1", both: true)
])) if report.footer != none
#show heading: it => block(above: 12pt, below: 0pt, inset: 4pt, sticky: true, text(navy, 13pt, it.body))

// A line may also break between two pieces of a text.
#let shown((pieces, ink, bold, size)) = text(
  rgb(ink), size * 1pt, weight: if bold { "bold" } else { "regular" }, pieces.join(box()),
)

#let row((cells, fill, leads, splits), columns) = {
  let cell = table.cell.with(colspan: if cells.len() == 1 { columns } else { 1 }, breakable: splits)
  let made = cells.map(texts => cell(fill: if fill != "" { rgb(fill) }, texts.map(shown).join(linebreak())))
  if leads { table.header(level: 2, ..made) } else { made }
}

#for (number, it) in report.blocks.enumerate() {
  if it.kind == "paragraph" {
    block(width: 100%, inset: 4pt, fill: if it.fill != "" { rgb(it.fill) }, shown(it.text))
  } else if it.kind == "table" {
    let (start, columns) = (label("table-" + str(number)), it.widths.len())
    if not it.continued [#heading(it.title)#start]
    let continued = context if it.continued or here().page() > locate(start).page() {
      block(inset: 4pt, text(navy, 10pt, weight: "bold", it.title + ", continued"))
    }
    table(
      columns: it.widths.map(width => width * 1fr),
      inset: 4pt,
      stroke: (_, y) => if y > 0 { (bottom: 0.4pt + rgb("#D0D5DD")) },
      table.header(
        table.cell(colspan: columns, inset: 0pt, continued),
        ..it.headings.map(name => table.cell(fill: navy, text(white, weight: "bold", name))),
      ),
      ..it.rows.map(it => row(it, columns)).flatten(),
    )
  } else {
    // A page of a part that was set by itself, with the headings on it for the outline.
    page(background: image(it.file, page: it.number), it.headings.map(title => place(hide(heading(title)))).join())
  }
}
