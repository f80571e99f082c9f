// How close are the plan's limits?

const LIMIT_NAMES = { five_hour: "Five hours", seven_day: "Seven days" };
const DRAWN_WINDOWS = 6;

function limitsCard(choice) {
  const windows = choice.rows("limits");
  const rows = windows.filter((row) => choice.overlaps(row.started_at.slice(0, 10), row.resets_at.slice(0, 10)));
  const commands = [choice.report("limit_windows", { repository: EVERYTHING.repository })];
  // With filters of its own, the page cannot tell whether any limit was ever recorded.
  if (!windows.length && !choice.hasPeriod && !answers.filters.length) {
    return {
      answer: [
        "No limit is recorded. To record Claude Code's, make ",
        element("code", "ccetl statusline"),
        " its status line.",
      ],
      commands,
    };
  }
  const within = choice.hasPeriod || answers.filtered_days.some(Boolean) ? "in this period" : "for these filters";
  if (!rows.length) return { answer: `No limit was recorded ${within}.`, commands };
  const hasSeveralClients = new Set(windows.map((row) => row.client)).size > 1;
  const limit = (row) =>
    (LIMIT_NAMES[row.limit_name] ?? spaced(row.limit_name)) + (hasSeveralClients ? `, ${row.client}` : "");
  const used = (row) => (row.used_share === null ? "not seen" : percent(row.used_share));
  const price = (row) => (row.cost_per_percent_usd === null ? "" : dollars(row.cost_per_percent_usd));
  const bar = (row) => ({
    name: [limit(row), element("small", ` to ${minute(row.resets_at)}`)],
    amount: row.is_reached ? bold("reached") : used(row),
    parts: [[row.used_share, row.is_reached ? "red" : "blue"]],
    below: note(
      `${dollars(row.cost_usd)} in ${counted(row.calls, "call")}`,
      price(row) && ` · 1% bought ${price(row)}`,
    ),
  });
  const reached = rows.filter((row) => row.is_reached).length;
  const answer = reached
    ? ["A limit was reached in ", bold(whole(reached)), ` of ${counted(rows.length, "window")}.`]
    : [
        `No limit was reached in ${counted(rows.length, "window")}. The most that was used is `,
        bold(used(highest(rows, (row) => row.used_share))),
        ".",
      ];
  return {
    answer: [answer, " A limit holds for the whole account."],
    body: element("div.meters", ranking(rows.slice(0, DRAWN_WINDOWS).map(bar), 1)),
    rows,
    columns: [
      ["Limit", limit],
      ["Resets", (row) => minute(row.resets_at)],
      ["Used", used],
      ["Reached", (row) => (row.is_reached ? "yes" : "no")],
      ["Calls", (row) => whole(row.calls)],
      ["Cost", (row) => dollars(row.cost_usd)],
      ["Cost of 1%", price],
    ],
    commands,
  };
}
