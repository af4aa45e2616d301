// The Export menu of a figure.
(function () {
  const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const DPI = 600;
  const DPI_CHUNK = bytes("AAAACXBIWXMAAFxGAABcRgEUlENB"); // PNG's pHYs for 600 dpi
  const PNG_HEADER = 33;

  // The browser paints a PNG eight times as fast as the server, but does not record its resolution.
  async function painted({ data, layout }, size, millimetres) {
    const scale = ((millimetres / 25.4) * DPI) / size.width;
    const text = await Plotly.toImage({ data, layout: { ...layout, paper_bgcolor: "white" } }, { ...size, format: "png", scale });
    if (text.startsWith("data:")) throw new Error("This figure is too tall for a PNG. Show fewer tracks, or choose PDF.");
    const png = bytes(text);
    return new Blob([png.subarray(0, PNG_HEADER), DPI_CHUNK, png.subarray(PNG_HEADER)]);
  }

  async function converted(figure, size, route) {
    const answer = await fetch(route, { method: "POST", body: await Plotly.toImage(figure, { ...size, format: "svg" }) });
    if (!answer.ok) throw new Error(await answer.text());
    return answer.blob();
  }

  async function save(button) {
    const plot = button.closest("figure").querySelector(".js-plotly-plot");
    const { image, width, millimetres, pixels, name } = button.dataset;
    const data = plot.data.map((trace) => (width === "one" && trace.meta?.narrow ? { ...trace, text: trace.meta.narrow } : trace));
    const figure = { data, layout: plot.layout };
    const size = { width: Number(pixels), height: plot.clientHeight, imageDataOnly: true };
    const file = await (image === "png" ? painted(figure, size, millimetres) : converted(figure, size, `/image/${width}.${image}`));
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-image]");
    if (button) save(button).catch(({ message }) => loopscope.set("problem", { children: message }));
  });
})();
