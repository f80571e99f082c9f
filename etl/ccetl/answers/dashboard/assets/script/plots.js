// Charts with axes. Plotly reads its labels as markup, so it gets no name from a log: legends and tooltips are the page's.

const AXIS_PX = 52;

async function loadPlotly() {
  const packed = Uint8Array.from(atob(document.getElementById("plotly").textContent), (byte) => byte.charCodeAt(0));
  const source = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const script = document.createElement("script");
  script.textContent = await new Response(source).text();
  document.head.append(script);
}

const paint = (colour) => getComputedStyle(document.body).getPropertyValue(`--${colour}`);

/**
 * `tip` gives the heading and the lines of a point's tooltip.
 * A chart that `scrolls` keeps its axis in sight, and opens with the x value `focus` in its middle.
 */
function plot({ label, traces, xaxis, yaxis, width, height, scrolls, focus, hovermode = "x", tip }) {
  const canvas = having(element("div"), { role: "img", "aria-label": `${label}. Its table follows, under Figures.` });
  canvas.style.height = `${height}px`;
  const axis = { fixedrange: true, zeroline: false, ticks: "", tickangle: 0, ticklabelstandoff: 6, showspikes: false };
  const layout = {
    width,
    height,
    hovermode,
    font: { family: getComputedStyle(document.body).fontFamily, size: 12 },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    margin: { t: 10, r: 14, b: 42, l: scrolls ? AXIS_PX : AXIS_PX - 14 },
    barmode: "stack",
    dragmode: false, // A finger on a chart still scrolls the page.
    showlegend: false,
    xaxis: { ...axis, showgrid: false, ...xaxis },
    yaxis: { ...axis, automargin: !scrolls, rangemode: "tozero", nticks: 6, ...yaxis },
  };
  const fixedAxis = element("div");
  if (window.Plotly) {
    Plotly.newPlot(
      canvas,
      traces.map((trace) => ({ hoverinfo: "none", ...trace })),
      layout,
      { displayModeBar: false },
    );
    canvas.on("plotly_hover", ({ points: [point] }) => {
      const { left, top } = canvas.getBoundingClientRect();
      const { x0, x1 } = point.bbox;
      showTooltip(left + (x0 + x1) / 2, top, ...tip(point), (x1 - x0) / 2 + 12);
    });
    canvas.on("plotly_unhover", hideTooltip);
    // A finger does not hover.
    canvas.addEventListener("click", ({ clientX, clientY }) => {
      Plotly.Fx.unhover(canvas);
      Plotly.Fx.hover(canvas, { clientX, clientY, target: canvas.querySelector(".nsewdrag") }, "xy");
    });
    if (scrolls) {
      const yaxis = { ...canvas.layout.yaxis, autorange: false, showgrid: false };
      Plotly.newPlot(fixedAxis, [], { ...layout, width: 200, xaxis: { visible: false }, yaxis }, { staticPlot: true });
    }
  }
  const cover = having(element("div.fixed-axis", fixedAxis), { "aria-hidden": true, style: `width: ${AXIS_PX}px` });
  const [left, right] = scrolls ? xaxis.range : [0, 1];
  const opensAt = AXIS_PX + ((width - AXIS_PX - layout.margin.r) * ((focus ?? right) - left)) / (right - left);
  const scroller = Object.assign(element("div.scrolls", canvas), { onscroll: hideTooltip, opensAt });
  return element("div.plot", scroller, scrolls && cover);
}

// Each numbers its steps in a row, and gives a step's first day. Day 4 of the epoch is a Monday.
const GRAINS = {
  Day: {
    step: dayNumber,
    start: dayAt,
    name: (day) => `${weekday(day).slice(0, 3)} ${longDay(day)}`,
    tick: shortDay,
  },
  Week: {
    step: (day) => Math.floor((dayNumber(day) - 4) / 7),
    start: (step) => dayAt(7 * step + 4),
    name: (day) => `Week of Mon ${longDay(day)}`,
    tick: shortDay,
  },
  Month: {
    step: (day) => 12 * day.slice(0, 4) + (day.slice(5, 7) - 1),
    start: (step) => dayAt(Date.UTC(Math.floor(step / 12), step % 12) / DAY_MS),
    name: (day) => `${monthName(day)} ${day.slice(0, 4)}`,
    tick: (day) => monthName(day).slice(0, 3),
  },
};

/** Each tick is at a step, and names the day that it starts on. There is room for seven, so a lone bar stays a bar. */
function timeAxis(grain, firstDay, lastDay, width) {
  const [first, last] = [firstDay, lastDay].map(grain.step);
  const spare = Math.max(0, 6 - (last - first)) / 2 + 0.6;
  const least = Math.ceil(((last - first + 2 * spare) * 64) / (width - AXIS_PX));
  const stride = grain === GRAINS.Day && least > 3 ? 7 * Math.ceil(least / 7) : least;
  const tickvals = Array.from(
    { length: Math.floor((last - first) / stride) + 1 },
    (_, place) => first + place * stride,
  );
  const days = tickvals.map(grain.start);
  const year = (place) => days[place]?.slice(0, 4);
  const ticktext = days.map(
    (day, place) => grain.tick(day) + (year(place) === year(place - 1) ? "" : `<br>${year(place)}`),
  );
  return { range: [first - spare, last + spare], tickvals, ticktext };
}
