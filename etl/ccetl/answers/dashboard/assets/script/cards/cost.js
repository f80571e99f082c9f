// What did it cost?

const COMFORTABLE_BAR_PX = 9;
const THINNEST_BAR_PX = 5;
const WIDEST_CHART_PX = 20_000;

function totalsCard(choice) {
  const { totals } = choice;
  const share = (calls) => `${counted(calls, "call")} (${percent(calls / totals.calls)})`;
  const unlogged = total(choice.rows("subagents"), "unlogged");
  const doubts = [
    totals.unpriced_calls && `no price is known for ${share(totals.unpriced_calls)}`,
    totals.lower_bound_calls && `the logs hold only part of the output of ${share(totals.lower_bound_calls)}`,
    unlogged && `${counted(unlogged, "subagent")} left no log`,
  ].filter(Boolean);
  const isBound = doubts.length > 0 && totals.cost_usd !== null;
  const isEstimated = totals.estimated_cost_usd - totals.cost_usd >= 0.01;
  const estimate =
    isEstimated && ` With the missing output estimated, the cost is about ${dollars(totals.estimated_cost_usd)}.`;
  const tokens = totals.input_tokens + totals.output_tokens + totals.cache_read_tokens + totals.cache_write_tokens;
  const prices = totals.own_price_calls ? "at your prices" : "at list price";
  const tiles = [
    [
      "Cost",
      isBound ? [element("small", "at least "), dollars(totals.cost_usd)] : dollars(totals.cost_usd),
      prices,
    ],
    ["Sessions", whole(totals.sessions), counted(totals.prompts, "prompt")],
    [
      "Model calls",
      whole(totals.calls),
      totals.cost_usd && `${dollars(totals.cost_usd / (totals.calls - totals.unpriced_calls))} each`,
    ],
    ["Tokens", compact(tokens), `${compact(totals.output_tokens)} of them output`],
    ["Cache hit rate", percent(totals.hit_rate), "of prompt tokens"],
  ];
  const tile = ([name, value, detail]) =>
    element("div", element("dt", name), element("dd", element("b", value), " ", element("small", detail)));
  return {
    body: [
      element("dl.totals", tiles.map(tile)),
      doubts.length > 0 && note(`Costs are lower bounds: ${listed(doubts)}.`, estimate),
      teamWarnings(choice),
    ],
    commands: [choice.report("usage_summary")],
  };
}

function spendingCard(choice, { width, tab }) {
  const days = choice.rows("spending").filter((row) => choice.overlaps(row.day));
  const { undated_calls, undated_cost_usd, cost_usd } = choice.totals;
  const earlier = cost_usd - undated_cost_usd - total(days, "cost_usd");
  const leftOut = [
    undated_calls &&
      note(
        `Not drawn: ${dollars(undated_cost_usd)} for ${counted(undated_calls, "call")} with no date. The total has it.`,
      ),
    earlier >= 0.01 && note(`Not drawn: ${dollars(earlier)} before ${longDay(days[0].day)}. The total has it.`),
  ];
  if (!days.length)
    return { answer: "No call has both a date and a price.", body: leftOut, commands: [choice.report("daily_usage")] };

  const [firstDay, lastDay] = choice.span;
  const steps = (name) => GRAINS[name].step(lastDay) - GRAINS[name].step(firstDay) + 1;
  const tabs = Object.keys(GRAINS);
  tab ??= tabs.find((name) => steps(name) * COMFORTABLE_BAR_PX <= width - AXIS_PX) ?? "Month";
  const grain = GRAINS[tab];
  const ofModel = Map.groupBy(days, (row) => row.colour);
  const models = [...ofModel.keys()]
    .sort()
    .map((colour) => ({ colour, name: ofModel.get(colour)[0].model ?? "other models" }));
  const stacks = Map.groupBy(days, (row) => grain.step(row.day));
  const cost = (step, model) =>
    total(
      stacks.get(step).filter((row) => !model || row.colour === model.colour),
      "cost_usd",
    );
  const name = (step) => grain.name(grain.start(step));
  const part = (step) => choice.partOf(grain.start(step), dayAt(dayNumber(grain.start(step + 1)) - 1));
  const fullName = (step) => name(step) + (part(step) ? ` (${part(step)})` : "");
  const x = [...stacks.keys()];
  const costliest = highest(x, cost);
  const widest = document.body.classList.contains("on-paper") ? width : WIDEST_CHART_PX;
  const chartWidth = Math.max(width, Math.min(steps(tab) * THINNEST_BAR_PX + AXIS_PX, widest));
  const bars = (model) => ({
    type: "bar",
    x,
    y: x.map((step) => cost(step, model)),
    width: 0.8,
    marker: { color: paint(PALETTE[model.colour]), opacity: x.map((step) => (part(step) ? 0.55 : 1)) },
  });
  const parts = (step) =>
    models
      .filter((model) => cost(step, model))
      .map((model) => [[swatch(PALETTE[model.colour]), model.name], dollars(cost(step, model))]);
  return {
    answer: [
      `The costliest ${tab.toLowerCase()} ${tab === "Week" ? "began on" : "was"} `,
      bold(name(costliest).replace("Week of ", "")),
      ", at ",
      bold(dollars(cost(costliest))),
      part(costliest) && ` (${part(costliest)})`,
      ".",
    ],
    tabs,
    tab,
    body: [
      legend(models.map((model) => [model.name, PALETTE[model.colour]])),
      plot({
        label: `Cost by ${tab.toLowerCase()} and model`,
        traces: models.map(bars),
        xaxis: timeAxis(grain, firstDay, lastDay, chartWidth),
        yaxis: { tickprefix: "$", tickformat: cost(costliest) >= 6 ? ",.0f" : cost(costliest) >= 0.1 ? ".2f" : "~r" },
        width: chartWidth,
        scrolls: chartWidth > width,
        focus: costliest,
        height: 280,
        tip: (point) => [fullName(point.x), [[bold("Total"), bold(dollars(cost(point.x)))], ...parts(point.x)]],
      }),
      chartWidth > width && note("Scroll sideways for the other days."),
      x.some(part) && note(`A pale bar is only part of its ${tab.toLowerCase()}.`),
      leftOut,
    ],
    rows: x,
    columns: [
      [tab, fullName],
      ["Total", (step) => dollars(cost(step))],
      ...models.map((model) => [model.name, (step) => dollars(cost(step, model))]),
    ],
    commands: [{ Day: "daily_usage", Week: "weekly_usage", Month: "monthly_usage" }[tab], "daily_usage_by_model"].map(
      (view) => choice.report(view),
    ),
  };
}
