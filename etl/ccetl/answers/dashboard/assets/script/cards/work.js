// How did the work go?

const DELIVERIES = {
  delivered: "blue",
  misdelivered: "pink",
  undelivered: "red",
  unfinished: "orange",
  unknown: "grey",
};

function toolsCard(choice) {
  const rows = choice.rows("tools");
  const commands = [choice.report("tool_frequency")];
  if (!rows.length) return { answer: "No tool was called.", commands };
  const [{ all_tools, all_calls, all_errors }] = rows;
  const name = (row) => row.tool_name ?? "unknown";
  const bar = (row) => ({
    name: breakable(name(row)),
    amount: [row.errors > 0 && element("small", `${percent(row.error_rate)} failed ·`), " ", whole(row.calls)],
    parts: [
      [row.errors, "red"],
      [row.denials, "orange"],
      [row.calls - row.errors - row.denials, "blue"],
    ],
  });
  return {
    answer: [
      bold(whole(all_errors)),
      ` of ${counted(all_calls, "call")} failed.`,
      all_tools > rows.length && ` These are the top ${rows.length} of ${whole(all_tools)} tools.`,
    ],
    body: [
      legend([
        ["failed", "red"],
        ["denied", "orange"],
        ["other calls", "blue"],
      ]),
      ranking(rows.map(bar)),
    ],
    rows,
    columns: [
      ["Tool", name],
      ["Calls", (row) => whole(row.calls)],
      ["Failed", (row) => whole(row.errors)],
      ["Denied", (row) => whole(row.denials)],
      ["Failure rate", (row) => percent(row.error_rate)],
    ],
    commands,
  };
}

function subagentsCard(choice) {
  const outcomes = choice.rows("subagents");
  const commands = [choice.report("subagent_deliveries")];
  if (!outcomes.length) return { answer: "No subagent ran.", commands };
  const count = (rows, delivery) =>
    total(
      rows.filter((row) => !delivery || row.delivery === delivery),
      "subagents",
    );
  const deliveries = Object.entries(DELIVERIES).filter(([delivery]) => count(outcomes, delivery));
  const types = [...Map.groupBy(outcomes, (row) => row.agent_type).values()];
  const name = ([row]) => row.agent_type ?? "other types";
  const bar = (rows) => ({
    name: breakable(name(rows)),
    amount: whole(count(rows)),
    parts: deliveries.map(([delivery, colour]) => [count(rows, delivery), colour]),
  });
  return {
    answer: [
      bold(whole(count(outcomes, "delivered"))),
      ` of ${counted(count(outcomes), "subagent")} delivered a report to the thread that asked for it.`,
    ],
    body: [legend(deliveries), ranking(types.map(bar))],
    rows: types,
    columns: [
      ["Type", name],
      ...deliveries.map(([delivery]) => [spaced(delivery), (rows) => whole(count(rows, delivery))]),
    ],
    commands,
  };
}

function activityCard(choice, { tab = "Calls" }) {
  const [week] = choice.rows("activity");
  const commands = [choice.report("activity_by_hour")];
  if (!week) return { answer: "No prompt or call has a time.", commands };
  const measures = { Calls: [week.calls, whole], Prompts: [week.prompts, whole], Cost: [week.costs_usd, dollars] };
  const amount = (hour, measure = tab) => measures[measure][0][week.hours.indexOf(hour)] ?? 0;
  const worded = (hour, measure) => measures[measure][1](amount(hour, measure));
  const clock = (hour) => `${String(hour % 24).padStart(2, "0")}:00`;
  const name = (hour) => `${WEEKDAYS[Math.floor(hour / 24)]} ${clock(hour)}`;
  const busiest = highest(week.hours, amount);
  const tabs = Object.keys(measures);
  const cell = (hour) => {
    const heat = amount(hour) && 15 + (85 * amount(hour)) / amount(busiest);
    const made = having(element("i"), { style: `--heat: ${heat}%` });
    made.onpointerleave = hideTooltip;
    made.onpointerenter = () => {
      const { left, width, top } = made.getBoundingClientRect();
      showTooltip(
        left + width / 2,
        top,
        name(hour),
        tabs.map((measure) => [measure, worded(hour, measure)]),
        width,
      );
    };
    return made;
  };
  const days = WEEKDAYS.map((day, number) => [
    element("span", day.slice(0, 3)),
    Array.from({ length: 24 }, (_, hour) => cell(24 * number + hour)),
  ]);
  const grid = element(
    "div.week",
    days,
    element("span"),
    [0, 6, 12, 18].map((hour) => element("span.hour", clock(hour))),
  );
  return {
    answer: amount(busiest)
      ? ["The peak is on ", bold(name(busiest)), `, at ${worded(busiest, tab)}. Stronger colour is more.`]
      : "There are none.",
    tabs,
    tab,
    body: having(grid, { role: "img", "aria-label": `${tab} by weekday and hour. Its table follows, under Figures.` }),
    rows: week.hours,
    columns: [["Hour", name], ...tabs.map((measure) => [measure, (hour) => worded(hour, measure)])],
    commands,
  };
}
