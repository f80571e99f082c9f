// How did the work go?

const DELIVERIES = {
  delivered: "blue",
  misdelivered: "pink",
  undelivered: "red",
  unfinished: "orange",
  unknown: "grey",
};

const ACTIVITIES = [
  ["model_ms", "The model", "blue"],
  ["tools_ms", "Tools", "orange"],
  ["person_ms", "The person: reading, typing and deciding", "green"],
];
const REFUSERS = { person: "the person", rule: "a rule", hook: "a hook", classifier: "the classifier" };

function timeCard(choice) {
  const [time = {}] = choice.rows("time");
  const commands = [choice.report("time_by_activity")];
  const rows = ACTIVITIES.map(([column, name, colour]) => ({ name, colour, ms: time[column] ?? 0 }));
  const all = total(rows, "ms");
  if (!all) return { answer: "No turn has a length.", commands };
  rows.sort((one, other) => other.ms - one.ms);
  const bar = ({ name, colour, ms }) => ({
    name,
    amount: duration(ms),
    detail: percent(ms / all),
    parts: [[ms, colour]],
  });
  return {
    answer: ["The sessions were active for ", bold(duration(all)), ". What goes on at once counts once."],
    body: ranking(rows.map(bar)),
    rows,
    columns: [
      ["Activity", (row) => row.name],
      ["Time", (row) => duration(row.ms)],
      ["Share", (row) => percent(row.ms / all)],
    ],
    commands,
  };
}

function denialsCard(choice) {
  const rows = choice.rows("denials");
  // The view `denials` needs the commands' text, which most exports lack.
  const commands = [choice.report("tool_frequency"), ...(answers.is_from_exports ? [] : [choice.report("denials")])];
  if (!rows.length) return { answer: "No tool call was refused.", commands };
  const all = rows[0].all_denials;
  const others = all - total(rows, "denials");
  if (others) rows.push({ tool_name: "All others", denials: others, isRest: true });
  const name = (row) => row.tool_name ?? "unknown";
  const refuser = (row) => (row.isRest ? "" : (REFUSERS[row.denied_by] ?? "not logged"));
  const actions = choice.hasPeriod || choice.hasRepository ? [] : choice.rows("denied_actions");
  const examples = (row) =>
    actions
      .filter((other) => other.tool_name === row.tool_name && other.denied_by === row.denied_by)
      .map((other) => [element("code", other.action), ` ${whole(other.denials)} `]);
  const bar = (row) => ({
    name: [breakable(name(row)), row.denied_by && element("small", ` by ${refuser(row)}`)],
    amount: whole(row.denials),
    parts: [[row.denials, "orange"]],
    below: examples(row).length > 0 && note(examples(row)),
  });
  return {
    answer: ["Refused: ", bold(counted(all, "tool call")), "."],
    body: [
      ranking(rows.map(bar)),
      !answers.is_from_exports && note("The second command says what each was for. It leaves out questions and plans."),
    ],
    rows,
    columns: [
      ["Tool", name],
      ["Refused by", refuser],
      ["Calls", (row) => whole(row.denials)],
    ],
    commands,
  };
}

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
  const withUnit = (hour) =>
    tab === "Cost" ? `a cost of ${worded(hour, tab)}` : counted(amount(hour), tab.toLowerCase().slice(0, -1));
  const clock = (hour) => `${String(hour % 24).padStart(2, "0")}:00`;
  const name = (hour) => `${WEEKDAYS[Math.floor(hour / 24)]} ${clock(hour)}`;
  const busiest = highest(week.hours, amount);
  const tabs = Object.keys(measures);
  const cell = (hour) => {
    const heat = amount(hour) && 15 + (85 * amount(hour)) / amount(busiest);
    const made = having(element("i"), { style: `--heat: ${heat}%` });
    made.onpointerleave = (event) => event.pointerType === "touch" || hideTooltip();
    made.onpointerenter = made.onclick = () => {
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
      ? ["The peak is on ", bold(name(busiest)), `, with ${withUnit(busiest)}. Stronger colour is more.`]
      : "There are none.",
    tabs,
    tab,
    body: having(grid, { role: "img", "aria-label": `${tab} by weekday and hour. Its table follows, under Figures.` }),
    rows: week.hours,
    columns: [["Hour", name], ...tabs.map((measure) => [measure, (hour) => worded(hour, measure)])],
    commands,
  };
}
