const members = document.getElementById("members");
if (members) {
  const [words, state, shown] = ["words", "state", "shown"].map((id) => document.getElementById(id));
  const rows = [...members.tBodies].map((element) => ({
    element,
    text: [...element.querySelectorAll("td")].map((td) => td.textContent).join(" ").toLowerCase(),
    state: element.querySelector(".badge").textContent,
  }));
  const filter = () => {
    const wanted = words.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const hasState = !state.value || row.state === state.value;
      row.element.hidden = !(hasState && wanted.every((word) => row.text.includes(word)));
    }
    shown.value = `${rows.filter((row) => !row.element.hidden).length} of ${rows.length} shown`;
  };
  words.addEventListener("input", filter);
  state.addEventListener("input", filter);
  filter();
}
