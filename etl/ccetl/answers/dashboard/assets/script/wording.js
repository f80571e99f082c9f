// Numbers, days and names, as the page words them.

const DAY_MS = 86_400_000;
const MONTHS = "January February March April May June July August September October November December".split(" ");
const WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

const numberFormat = (options) => new Intl.NumberFormat("en-US", options).format;
const whole = numberFormat({ maximumFractionDigits: 0 });
const compact = numberFormat({ notation: "compact", maximumFractionDigits: 1 });
const toCents = numberFormat({ style: "currency", currency: "USD", signDisplay: "negative" });
const signedDollars = numberFormat({ style: "currency", currency: "USD", signDisplay: "exceptZero" });
const toTenths = numberFormat({ style: "percent", minimumFractionDigits: 1 });

const sum = (values) => values.reduce((total, value) => total + (value ?? 0), 0);
const total = (rows, column) => sum(rows.map((row) => row[column]));
const highest = (rows, measure) => rows.reduce((best, row) => (measure(row) > measure(best) ? row : best));
const counted = (count, one, many = `${one}s`) => `${whole(count)} ${count === 1 ? one : many}`;
const listed = (items) => new Intl.ListFormat("en-GB").format(items);
const spaced = (name) => name.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());

function dollars(amount) {
  if (amount === null) return "no price";
  return amount > 0 && amount < 0.005 ? "<$0.01" : toCents(Math.round(amount * 1e6) / 1e6); // As the commands round.
}

function duration(ms) {
  const minutes = Math.round(ms / 60_000);
  if (ms < 60_000) return `${Math.round(ms / 1000)} s`;
  return minutes < 60 ? `${minutes} min` : `${whole(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

function percent(share) {
  if (!Number.isFinite(share)) return "n/a";
  return share > 0 && share < 0.0005 ? "<0.1%" : toTenths(share);
}

// A day is a text such as 2026-06-01, in the page's time zone. It is read as UTC, so the reader's zone cannot move it.
const dayNumber = (day) => Date.parse(day) / DAY_MS;
const dayAt = (number) => new Date(number * DAY_MS).toISOString().slice(0, 10);
const monthName = (day) => MONTHS[day.slice(5, 7) - 1];
const shortDay = (day) => `${Number(day.slice(8, 10))} ${monthName(day).slice(0, 3)}`;
const longDay = (day) => `${shortDay(day)} ${day.slice(0, 4)}`;
const weekday = (day) => WEEKDAYS[(new Date(day).getUTCDay() + 6) % 7];
const minute = (time) => `${longDay(time)}, ${time.slice(11, 16)}`;

/** An end can be a moment, where the page's own filter is one. */
function daySpan(first, last) {
  if (first.length > 10 || last.length > 10)
    return [first, last].map((end) => (end.length > 10 ? minute(end) : longDay(end))).join(" to ");
  if (first === last) return longDay(first);
  return `${first.slice(0, 4) === last.slice(0, 4) ? shortDay(first) : longDay(first)} to ${longDay(last)}`;
}

/** The last two folders of each path, or as many more as tell it from the others. */
function distinctLabels(paths) {
  const ending = (path, count) => {
    // Such folders hold checkouts, and say nothing of them.
    const folders = path
      .replace(/[/\\](\.\w+[/\\])?\.?worktrees(?=[/\\])/, "/…")
      .split(/[/\\]/)
      .filter(Boolean);
    const kept = folders.at(-count) === "…" ? count + 1 : count;
    return kept < folders.length ? folders.slice(-kept).join("/") : path;
  };
  return paths.map((path) => {
    if (path === null) return "unknown";
    const isShared = (count) =>
      paths.some((other) => other && other !== path && ending(other, count) === ending(path, count));
    let count = 2;
    while (isShared(count)) count += 1;
    return ending(path, count);
  });
}
