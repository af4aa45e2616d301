// Clicks, pans and brushes on figures become addresses; a figure's `meta` says how.
(function () {
  const loopscope = (window.loopscope = window.loopscope || {});
  const KEYS = { ArrowLeft: [-0.25, 1], ArrowRight: [0.25, 1], "+": [0, 0.5], "=": [0, 0.5], "-": [0, 2] };
  const meta = (plot) => plot.layout.meta || {};

  function clicked({ points: [point] }) {
    const { links, rows } = point.data.meta || {};
    const row = rows && rows[point.pointNumber[0]]; // of a heat map
    if (row) loopscope.go(row);
    const own = links && links[Math.floor(point.pointNumber / (point.data.meta.points || 1))];
    if (own) loopscope.go(own);
  }

  // The axis shows base n from n - 0.5 to n + 0.5.
  function show(plot, from, to) {
    const { chrom, length } = meta(plot);
    const width = Math.min(length, Math.max(1, Math.round(to - from)));
    const asked = Math.round(from + 0.5);
    const first = Math.min(Math.max(1, asked), length - width + 1);
    const range = [first - 0.5, first + width - 0.5];
    plot.layout.xaxis.range = range; // so that a second key press builds on this one
    // At a chromosome's end the address may stay the same, and then no drawing would bring the figure back.
    if (first !== asked) Plotly.relayout(plot, { "xaxis.range": range });
    // A gene that was searched for stays named once coordinates have taken its place in the address.
    const searched = new URLSearchParams(location.search).get("locus") || "";
    const gene = /^[^\s:]+$/.test(searched) && searched !== chrom ? { gene: searched } : {};
    loopscope.go("?" + new URLSearchParams({ locus: `${chrom}:${first}-${first + width - 1}`, ...gene }));
  }

  function move([shift, zoom]) {
    const plot = document.querySelector("#chart-locus .js-plotly-plot");
    if (!plot) return;
    const [from, to] = plot.layout.xaxis.range;
    const middle = (from + to) / 2 + shift * (to - from);
    const half = (zoom * (to - from)) / 2;
    show(plot, middle - half, middle + half);
  }

  function brushed(plot, selection) {
    if (!selection || !selection.range) return;
    const [first, last] = selection.range.x.map((x) => Math.min(1499, Math.max(0, Math.round(500 + 500 * x)))).sort((a, b) => a - b);
    const ranges = [meta(plot).brushed, `${first}-${last}`].filter(Boolean).join(", ");
    loopscope.go("?" + new URLSearchParams({ bins: ranges }));
  }

  function listen(event) {
    const plot = event.target.closest && event.target.closest(".js-plotly-plot");
    if (!plot || !plot.on || plot.listening === plot._ev) return;
    plot.listening = plot._ev;
    plot.on("plotly_click", clicked);
    plot.on("plotly_selected", (selection) => "brushed" in meta(plot) && brushed(plot, selection));
    plot.on("plotly_relayout", (change) => {
      if (meta(plot).chrom && "xaxis.range[0]" in change) show(plot, change["xaxis.range[0]"], change["xaxis.range[1]"]);
    });
  }
  document.addEventListener("pointermove", listen, true);
  document.addEventListener("pointerdown", listen, true);

  document.addEventListener("keydown", (event) => {
    const busy = event.target.closest("input, select, .grid") || event.ctrlKey || event.metaKey || event.altKey;
    if (KEYS[event.key] && !busy) move(KEYS[event.key]);
  });

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-move]");
    if (button) move(JSON.parse(button.dataset.move));
  });
})();
