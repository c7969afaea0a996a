// Lays out a document of forensic_gui.report.document. Its strings are shown, never evaluated.
#let doc = json(bytes(sys.inputs.document))
#let logo = read("logo", encoding: none)
#let (grey, rule) = (rgb("#555a63"), 0.4pt + rgb("#b4b8bf"))

#set document(title: doc.title + ", " + doc.case, author: doc.author)
#set text(font: "Libertinus Serif", size: 10.5pt, ligatures: false, hyphenate: false, lang: "en")
#set par(leading: 0.55em, spacing: 0.9em)
#set list(spacing: 0.7em)
#set heading(numbering: "1")
#show heading: set block(above: 1.7em, below: 0.8em)
#show heading: set text(size: 13.5pt)

// A hash stays whole, and any other long word may break, so that nothing leaves its column.
#let plain(string) = {
  let end = 0
  for found in string.matches(regex("[0-9a-f]{64}|\S{26,}")) {
    string.slice(end, found.start)
    if found.text.contains(regex("^[0-9a-f]{64}$")) {
      box(text(font: "DejaVu Sans Mono", size: 0.72em, found.text))
    } else {
      found.text.clusters().chunks(8).map(chunk => box(chunk.join())).join()
    }
    end = found.end
  }
  string.slice(end)
}
#let short(string, most) = {
  let clusters = string.replace("\n", " ").clusters()
  if clusters.len() <= most { clusters.join() } else {
    let half = calc.quo(most, 2)
    clusters.slice(0, half).join() + "…" + clusters.slice(-half).join()
  }
}

#let plot(it, height, title-length) = block(breakable: false, width: 100%, {
  set text(size: 8pt)
  block(below: 1.6mm, text(weight: "bold", size: 8.5pt, short(it.title, title-length)))
  pad(left: 11mm, right: 3mm, bottom: 8mm, box(width: 100%, height: height, {
    for (at, name) in it.x.ticks {
      place(dx: at * 100%, line(angle: 90deg, length: height + 1mm, stroke: 0.3pt + luma(222)))
      place(dx: at * 100% - 10mm, dy: height + 1.6mm, box(width: 20mm, align(center, name)))
    }
    for (at, name) in it.y.ticks {
      let y = (1 - at) * height
      place(dx: -1mm, dy: y, line(length: 100% + 1mm, stroke: 0.3pt + luma(222)))
      place(dx: -11.5mm, dy: y - 0.9mm, box(width: 10mm, align(right, name)))
    }
    place(image(bytes(it.svg), format: "svg", width: 100%, height: 100%, fit: "stretch"))
    place(rect(width: 100%, height: 100%, stroke: rule))
    place(dy: height + 5mm, box(width: 100%, align(center, text(fill: grey, it.x.title))))
    place(horizon, dx: -11mm, rotate(-90deg, reflow: true, text(fill: grey, it.y.title)))
  }))
  if it.key.len() > 0 {
    block(above: 1mm, inset: (left: 11mm), it.key.map(((label, colour, dashed)) => box({
      let stroke = (paint: rgb(colour), thickness: 1.2pt, dash: if dashed { "densely-dashed" })
      box(baseline: -0.6mm, line(length: 4mm, stroke: stroke))
      h(1mm) + short(label, 60) + h(2mm)
    })).join(" "))
  }
})

#let blocks = (
  paragraph: it => {
    let body = plain(it.text)
    if it.style == "heading" {
      block(sticky: true, above: 1.3em, text(weight: "bold", size: 11.5pt, body))
    } else if it.style == "small" {
      block(sticky: true, text(size: 9pt, fill: grey, body))
    } else { par(if it.style == "strong" { strong(body) } else { body }) }
  },
  bullets: it => list(..it.items.map(plain)),
  facts: it => {
    let rows = it.rows.filter(row => row.at(1) != "")
    let length = rows.map(row => row.at(1).len()).sum(default: 0)
    block(breakable: length > 1500, above: 1.1em, {
      if it.title != "" { block(sticky: true, below: 0.6em, strong(plain(it.title))) }
      set text(size: 9.5pt)
      grid(
        columns: (30mm, 1fr), row-gutter: 0.55em, column-gutter: 2mm,
        ..rows.map(((name, value)) => (text(fill: grey, name), plain(value))).flatten(),
      )
    })
  },
  panel: it => {
    let (edge, fill) = (
      notice: (rgb("#20242b"), luma(243)),
      caution: (rgb("#E69F00"), rgb("#fdf5e3")),
      opinion: (grey, none),
    ).at(it.tone)
    let stroke = if it.tone == "opinion" { 0.6pt + edge } else { (left: 2.5pt + edge) }
    block(width: 100%, inset: 3.2mm, fill: fill, stroke: stroke, above: 1.1em, {
      block(sticky: true, text(weight: "bold", size: 11.5pt, plain(it.title)))
      for paragraph in it.paragraphs { par(plain(paragraph)) }
    })
  },
  table: it => {
    set text(size: if it.small { 8pt } else { 9.5pt })
    table(
      columns: it.widths.map(width => if width == 0 { auto } else { width * 1fr }),
      align: (x, _) => if it.widths.at(x) == 0 { center } else { left },
      stroke: (_, y) => (bottom: if y == 0 { 0.7pt } else { rule }),
      inset: (x: 1.5mm, y: 1.4mm),
      table.header(..it.header.map(name => table.cell(align: bottom, strong(plain(name))))),
      ..it.rows.enumerate().map(((index, row)) => row.map(cell => table.cell(
        breakable: cell.len() > 1500,
        if index in it.strong { strong(plain(cell)) } else { plain(cell) },
      ))).flatten(),
    )
  },
  plots: it => grid(
    columns: (1fr,) * it.columns, column-gutter: 3mm, row-gutter: 3mm,
    ..it.plots.map(one => plot(one, it.height_mm * 1mm, calc.quo(84, it.columns))),
  ),
  signatures: it => block(breakable: false, grid(
    columns: (1fr, 1fr), column-gutter: 12mm,
    ..it.roles.map(((role, name)) => {
      strong(role)
      for (label, value) in (("Name", name), ("Signature", ""), ("Place and date", "")) {
        block(above: 7mm, below: 1.5mm, width: 100%, stroke: (bottom: 0.5pt), inset: (bottom: 1.5mm),
          plain(value) + hide("X"))
        text(size: 8.5pt, fill: grey, label)
      }
    }),
  )),
)
#let render(list) = for it in list { blocks.at(it.type)(it) }

#if sys.inputs.mode == "plots" {
  set page(width: 170mm, height: auto, margin: 4mm, fill: white)
  let groups = doc.sections.map(section => section.blocks).flatten().filter(it => it.type == "plots")
  for it in groups {
    for one in it.plots { page(plot(one, it.height_mm * it.columns * 1mm, 84)) }
  }
} else {
  set page(
    paper: (a4: "a4", letter: "us-letter").at(doc.paper),
    margin: (x: 22mm, top: 20mm, bottom: 22mm),
    footer: context {
      set text(size: 8.5pt, fill: grey)
      line(length: 100%, stroke: rule)
      v(-1.5mm)
      [#short(doc.case, 60) · #doc.date #h(1fr) page #here().page() of #counter(page).final().first()]
    },
  )
  pdf.attach("results.json", bytes(sys.inputs.results),
    relationship: "data", mime-type: "application/json",
    description: "The computed results, and what is needed to verify this report")
  grid(
    columns: (1fr, auto), column-gutter: 6mm, align: bottom,
    {
      if doc.laboratory != "" { block(below: 3mm, text(size: 11pt, fill: grey, plain(doc.laboratory))) }
      show heading: set text(size: 20pt)
      heading(numbering: none, doc.title)
    },
    if logo.len() > 0 { box(width: 42mm, height: 16mm, align(right, image(logo, height: 100%, fit: "contain"))) },
  )
  line(length: 100%, stroke: 0.8pt)
  render(doc.opening)
  // An opening that may run over is not left alone on the next page. Asking for the page number
  // here would leave the footer's page count unsettled.
  context {
    let height = measure(render(doc.opening), width: page.width - 44mm).height
    if doc.title != doc.case and height < page.height - 70mm { pagebreak(weak: true) }
  }
  for section in doc.sections {
    heading(section.title)
    render(section.blocks)
  }
}
