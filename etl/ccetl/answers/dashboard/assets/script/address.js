// The choice is kept in the page's address, so that it survives Back and a reload, and can be sent to someone.

const CHOICES = { period: answers.periods, repository: answers.repositories };
const listOf = (part) => document.getElementById(part);

/** Names go there and not numbers, which would mean something else in a page that is written again. */
function writeAddress() {
  const chosen = Object.entries(CHOICES).filter(([part]) => listOf(part).value > 0);
  const pairs = chosen.map(([part, options]) => [part, options[listOf(part).value].name]);
  history[keyboardRun.steps > 0 ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(pairs)}`);
  if (keyboardRun.isOn) keyboardRun.steps += 1;
}

/** Each arrow key changes a closed list at once. A run of them is one choice, and one entry in the history. */
const keyboardRun = { isOn: false, steps: 0 };
function watchKeyboard(form) {
  form.addEventListener("keydown", () => (keyboardRun.isOn = true));
  const end = () => Object.assign(keyboardRun, { isOn: false, steps: 0 });
  for (const event of ["focusout", "pointerdown"]) form.addEventListener(event, end);
  addEventListener("popstate", end);
}

/** Sets the lists. Returns the names in the address that this page has no figures for. */
function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  return Object.entries(CHOICES).flatMap(([part, options]) => {
    const number = asked.has(part) ? options.findIndex(({ name }) => name === asked.get(part)) : 0;
    listOf(part).value = Math.max(number, 0);
    return number < 0 ? [asked.get(part)] : [];
  });
}
