// The Export menu of a figure. Plotly draws it here, and the server gives it its printed size.
(function () {
  async function drawn(plot, { image, width, pixels, scale }) {
    const data = plot.data.map((trace) => (width === "one" && trace.meta?.narrow ? { ...trace, text: trace.meta.narrow } : trace));
    const size = { width: Number(pixels), height: plot.clientHeight, imageDataOnly: true };
    if (image !== "png") return Plotly.toImage({ data, layout: plot.layout }, { ...size, format: "svg" });
    const layout = { ...plot.layout, paper_bgcolor: "white" };
    const base64 = await Plotly.toImage({ data, layout }, { ...size, format: "png", scale: Number(scale) });
    if (base64.startsWith("data:")) return ""; // the canvas was too large; the server says what to do
    const text = atob(base64);
    return new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))]);
  }

  async function save(button) {
    const { image, width, name } = button.dataset;
    const body = await drawn(button.closest("figure").querySelector(".js-plotly-plot"), button.dataset);
    const answer = await fetch(loopscope.url(`/image/${width}.${image}`), { method: "POST", body });
    if (!answer.ok) return loopscope.set("problem", { children: await answer.text() });
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(await answer.blob()), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-image]");
    if (button) save(button);
  });
})();
