// Is the cache working?

function hitRateCard(choice, { width }) {
  const rows = choice.rows("hit_rates").filter((row) => choice.overlaps(row.day));
  const { hit_rate, saved_usd } = choice.totals;
  const commands = [choice.report("cache_by_day")];
  if (!rows.length) return { answer: "No call has both a date and the size of its prompt.", commands };
  const saving =
    saved_usd
      ? [`, which ${saved_usd > 0 ? "saved" : "added"} `, bold(dollars(Math.abs(saved_usd)))]
      : [];
  const [firstDay, lastDay] = choice.span;
  const isLong = dayNumber(lastDay) - dayNumber(firstDay) > 62;
  return {
    answer: [bold(percent(hit_rate)), " of prompt tokens came from the cache", saving, "."],
    body: plot({
      label: "Cache hit rate by day",
      traces: [
        {
          type: "scatter",
          mode: isLong ? "markers" : "lines+markers",
          x: rows.map((row) => dayNumber(row.day)),
          y: rows.map((row) => row.hit_rate),
          line: { color: paint("green"), width: 1.5 },
          marker: { size: 5 },
          cliponaxis: false,
        },
      ],
      xaxis: timeAxis(GRAINS.Day, firstDay, lastDay, width),
      yaxis: { range: [0, 1.02], tickformat: ".0%", dtick: 0.25 },
      width,
      height: width > 480 ? 360 : 240,
      tip: (point) => [GRAINS.Day.name(dayAt(point.x)), [["From the cache", percent(point.y)]]],
    }),
    rows,
    columns: [
      ["Day", (row) => GRAINS.Day.name(row.day)],
      ["Hit rate", (row) => percent(row.hit_rate)],
    ],
    commands,
  };
}

const EXPLAINED_CAUSES = 5;

function missesCard(choice) {
  const rows = choice.rows("misses");
  const commands = [choice.report("cache_miss_causes")];
  const leftOut = otherClientsNote(choice, "has_cache_rules", "Anthropic's cache rules");
  const examined = clientTitles("has_cache_rules");
  if (!rows.length && !hasCallsWith(choice, "has_cache_rules"))
    return { answer: `No call was examined: misses are told by Anthropic's cache rules, for ${examined}'s calls only.` };
  if (!rows.length)
    return { answer: `No call${leftOut ? ` of ${examined}` : ""} missed the cache.`, body: leftOut, commands };
  const meanings = new Map(choice.rows("causes").map((row) => [row.cause, row]));
  const explanation = ({ cause }) => {
    const { meaning, remedy } = meanings.get(cause) ?? {};
    return note(meaning, remedy && [" ", element("i", "What helps: "), withCode(remedy)]);
  };
  const bar = (row) => ({
    name: spaced(row.cause),
    amount: dollars(row.extra_cost_usd),
    parts: [[row.extra_cost_usd, "orange"]],
    below: explanation(row),
  });
  const rest = rows.slice(EXPLAINED_CAUSES);
  const extra = rows.some((row) => row.extra_cost_usd !== null)
    ? [", which cost ", bold(dollars(total(rows, "extra_cost_usd"))), " more than reading it"]
    : [];
  return {
    answer: [`${counted(total(rows, "misses"), "call")} wrote again what had been cached`, extra, "."],
    body: [
      ranking(rows.slice(0, EXPLAINED_CAUSES).map(bar)),
      rest.length > 0 &&
        note(`The figures have ${counted(rest.length, "more cause")}, at ${dollars(total(rest, "extra_cost_usd"))}.`),
      leftOut,
    ],
    rows,
    columns: [
      ["Cause", (row) => [spaced(row.cause), rest.includes(row) && explanation(row)]],
      ["Extra cost", (row) => dollars(row.extra_cost_usd)],
      ["Misses", (row) => whole(row.misses)],
      ["Tokens", (row) => whole(row.rewritten_tokens)],
    ],
    commands,
  };
}
