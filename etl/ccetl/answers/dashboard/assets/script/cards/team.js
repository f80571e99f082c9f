// Who is in a team's totals, and who is missing?

const DRAWN_SOURCES = 9;

const teamWarnings = (choice) =>
  [...answers.left_out, ...choice.rows("findings").map((row) => `${row.finding}. ${row.advice}`)].map((warning) =>
    element("p.warning", warning),
  );
const isOfTeam = () => new Choice(0, 0).rows("freshness").length > 1;
const sourcesCard = (choice) =>
  isOfTeam() && costShares(choice, "Source", "cost_by_source", breakdown(choice, "source"));

function freshnessCard(choice) {
  if (!isOfTeam()) return undefined;
  const rows = choice.rows("freshness");
  const day = (row) => (row.last_day ? longDay(row.last_day) : "no date");
  const behind = (row) => (row.days_behind ? `${counted(row.days_behind, "day")} behind` : "");
  const line = (row) => ({ name: row.source ?? "unknown", amount: [element("small", behind(row)), " ", day(row)] });
  return {
    answer: `The latest activity of ${counted(rows[0].sources, "source")}, the oldest first. Later work is in no total.`,
    body: ranking(rows.slice(0, DRAWN_SOURCES).map(line)),
    rows,
    columns: [
      ["Source", (row) => row.source ?? "unknown"],
      ["Latest activity", day],
      ["Days behind", (row) => (row.days_behind === null ? "" : whole(row.days_behind))],
      ["Exported", (row) => (row.exported_on ? longDay(row.exported_on) : "")],
    ],
    commands: [choice.report("source_freshness", EVERYTHING)],
  };
}
