// The browser's controls that change one item of a list in the URL: a lane's colour or height, a highlight, a file.
(function () {
  const items = (name) => (new URLSearchParams(location.search).get(name) || "").split(",").filter(Boolean);
  const write = (name, list) => window.loopscope.go("?" + new URLSearchParams({ [name]: [...new Set(list)].join(",") }));
  const encoded = (text) => encodeURIComponent(text).replace(/%3A/g, ":");

  function add(name, text) {
    if (text) write(name, [...items(name), encoded(text)]);
  }

  function highlight(text) {
    const withoutThousandsCommas = text.trim().replace(/(?<=\d),(?=\d)/g, "");
    add("highlights", withoutThousandsCommas);
  }

  document.addEventListener("change", ({ target }) => {
    if (target.id === "new-lane") {
      add("lanes", target.value);
      target.value = "";
    }
    const control = target.closest("[data-sets]");
    if (!control) return;
    const { sets, lane } = control.dataset;
    const others = items(sets).filter((item) => item.slice(0, item.lastIndexOf(":")).toLowerCase() !== lane.toLowerCase());
    write(sets, [...others, `${lane}:${target.value.replace("#", "").toUpperCase()}`]);
  });

  document.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Enter" || target.id !== "new-highlight") return;
    highlight(target.value);
    target.select();
  });

  document.addEventListener("click", ({ target }) => {
    const layout = target.id === "highlight-view" && document.querySelector("#chart-locus .js-plotly-plot")?.layout;
    if (!layout) return;
    const [from, to] = layout.xaxis.range; // the axis shows base n from n - 0.5 to n + 0.5
    highlight(`${layout.meta.chrom}:${Math.round(from + 0.5)}-${Math.round(to - 0.5)}`);
  });
})();
