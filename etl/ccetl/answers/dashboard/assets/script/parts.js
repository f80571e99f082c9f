// What cards are made of. All that the page shows goes through `element`, which takes a string as text, never as markup.

const PALETTE = ["blue", "orange", "green", "pink", "sky", "red", "grey"];

function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (typeof child === "string") made.append(child.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd"));
    else if (child) made.append(child);
  }
  return made;
}

function having(made, attributes) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

const bold = (...children) => element("b", element("bdi", children));
const note = (...children) => element("p.note", children);
const withCode = (text) => (text ?? "").split("`").map((part, place) => (place % 2 ? element("code", part) : part));
const coloured = (made, colour, style = "") => having(made, { style: `--colour: var(--${colour}); ${style}` });
const swatch = (colour) => coloured(element("span.swatch"), colour);
const legend = (entries) =>
  element(
    "ul.legend",
    entries.map(([name, colour]) => element("li", swatch(colour), name)),
  );

/** A line breaks between flags, and not at their hyphens. */
function commandLine(command) {
  const [start, ...flags] = command.split(/ (?=--)/);
  return element(
    "code.command",
    start,
    flags.map((flag) => [" ", element("span", flag)]),
  );
}

/** A long name breaks between its parts. */
const breakable = (name) => name.split(/(?<=[_/\\])(?!_)/).map((part) => [part, element("wbr")]);

function pathLabel(label, path) {
  const [, parents, folder] = label.match(/^(.*[/\\](?=.))?(.*)$/s);
  return having(element("span", element("span.parent", breakable(parents ?? "")), folder), { title: path ?? "" });
}

/** Bars under their names, so that even a phone has room. A row's `parts` are pairs of a size and a colour. */
function ranking(rows, longest = Math.max(...rows.map((row) => sum((row.parts ?? []).map(([size]) => size))))) {
  const segment = ([size, colour]) =>
    size > 0 && coloured(element("span"), colour, `width: max(2px, ${(100 * size) / longest}%)`);
  const item = (row) =>
    element(
      "li",
      element(
        "div.line",
        element("span.name", row.name),
        element("span.amount", row.amount, row.detail && [" ", element("small", row.detail)]),
      ),
      row.parts && element("div.bar", row.parts.map(segment)),
      row.below,
    );
  return element("ol.ranking", rows.map(item));
}

/** `columns` maps each heading to what words a row's cell. The table is made when it is first opened. */
function figures(title, rows, columns) {
  const details = element("details", having(element("summary", "Figures"), { "aria-label": `Figures: ${title}` }));
  const line = (row) => {
    const [first, ...rest] = columns.map(([, cell]) => cell(row));
    return element(
      "tr",
      having(element("th", first), { scope: "row" }),
      rest.map((cell) => element("td", cell)),
    );
  };
  const fill = () => {
    const headings = columns.map(([heading]) => having(element("th", heading), { scope: "col" }));
    const table = element("table", element("thead", element("tr", headings)), element("tbody", rows.map(line)));
    details.append(sign, having(element("div.scrolls", table), { tabindex: 0, role: "region", "aria-label": title }));
    new ResizeObserver(signOverflow).observe(details.querySelector(".scrolls"));
    signOverflow();
  };
  // A phone draws no scroll bar.
  const sign = element("p.note.more");
  const signOverflow = () => {
    const box = details.querySelector(".scrolls");
    const ways = [
      box.scrollHeight > box.clientHeight + 1 && `down for all ${whole(rows.length)} rows`,
      box.scrollWidth > box.clientWidth + 1 && `sideways for all ${columns.length} columns`,
    ].filter(Boolean);
    sign.replaceChildren(ways.length ? `Scroll the table ${ways.join(", and ")}.` : "");
  };
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

const tooltip = document.getElementById("tooltip");

/** It stands clear of the mark at `x`, on the side that has more room. `lines` are pairs of a name and a value. */
function showTooltip(x, top, heading, lines, clearance = 12) {
  const width = document.documentElement.clientWidth;
  tooltip.replaceChildren(
    bold(heading),
    ...lines.map((pair) =>
      element(
        "p",
        pair.map((part) => element("span", part)),
      ),
    ),
  );
  tooltip.style.cssText = `left: 0; max-width: ${Math.min(340, Math.max(x, width - x) - clearance - 4)}px`;
  tooltip.hidden = false;
  tooltip.style.left = `${x < width / 2 ? x + clearance : x - clearance - tooltip.offsetWidth}px`;
  tooltip.style.top = `${top + scrollY}px`;
}

function hideTooltip() {
  tooltip.hidden = true;
}
