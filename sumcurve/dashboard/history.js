// Streamlit makes a step of history for each write to the address: up to three for one click.
// Here the first write after a click or a key makes the step, and the others amend it.
if (!window.sumcurveHistory) {
  window.sumcurveHistory = true;
  const push = history.pushState.bind(history);
  let isStepDue = false;
  for (const action of ["pointerup", "click", "keydown"]) {
    addEventListener(action, () => (isStepDue = true), true);
  }
  addEventListener("popstate", () => (isStepDue = false));
  history.pushState = (...step) => {
    isStepDue ? push(...step) : history.replaceState(...step);
    isStepDue = false;
  };
}
