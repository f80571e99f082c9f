"use strict";

const figures = JSON.parse(document.getElementById("figures").textContent);

// The look that all charts share, in the colours of the page's light or dark style.
function template() {
  const style = getComputedStyle(document.body);
  const [ink, muted, line, paper] = ["ink", "muted", "line", "card"].map((name) => style.getPropertyValue(`--${name}`));
  const axis = {
    automargin: true,
    fixedrange: true,
    zeroline: false,
    ticks: "",
    gridcolor: line,
    ticklabelstandoff: 6,
    title: { standoff: 10, font: { size: 12 } },
  };
  const label = { xref: "paper", yanchor: "bottom", yshift: 7, borderpad: 0, showarrow: false, font: { color: ink } };
  return {
    layout: {
      font: { family: style.fontFamily, size: 12, color: muted },
      paper_bgcolor: paper,
      plot_bgcolor: paper,
      margin: { t: 8, r: 8, b: 8, l: 8 },
      barmode: "stack",
      dragmode: false, // A finger on a chart still scrolls the page.
      showlegend: false, // The page's own legends wrap on a narrow screen.
      hoverlabel: { bgcolor: paper, bordercolor: line, font: { color: ink }, align: "left", namelength: -1 },
      annotationdefaults: label,
      xaxis: axis,
      yaxis: axis,
    },
  };
}

async function draw(card) {
  const tab = card.querySelector('[aria-pressed="true"]').textContent;
  const { data, layout } = structuredClone(figures[card.id][tab]);
  const chart = card.querySelector(".chart");
  chart.style.height = `${layout.height}px`;
  const sized = { ...layout, width: chart.clientWidth, template: template() };
  await Plotly.react(chart, data, sized, { displayModeBar: false, showTips: false });
}

for (const card of Object.keys(figures).map((name) => document.getElementById(name))) {
  const tabs = card.querySelectorAll(".tabs button");
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      tabs.forEach((other) => other.setAttribute("aria-pressed", other === tab));
      draw(card);
    });
  }
  draw(card);
  for (const change of ["(prefers-color-scheme: dark)", "print"]) {
    matchMedia(change).addEventListener("change", () => draw(card));
  }
  addEventListener("resize", () => draw(card));
}
