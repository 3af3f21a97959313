const axis = {
  automargin: true,
  gridcolor: "#e9edf0",
  zerolinecolor: "#aab4bd",
  title: { standoff: 8, font: { size: 12 } },
};
const template = {
  layout: {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#46525d" },
    margin: { l: 8, r: 12, t: 12, b: 8 },
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
    hovermode: "x unified",
    bargap: 0.15,
    barmode: "overlay",
    // On a touch screen a drag must scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    xaxis: axis,
    yaxis: axis,
  },
};

// A plot is drawn when it nears the screen, so a page with hundreds opens at once.
const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearing.unobserve(target);
      const { data, layout } = JSON.parse(target.nextElementSibling.textContent);
      Plotly.newPlot(target, data, { template, ...layout }, { responsive: true, displayModeBar: false });
    }
  },
  { rootMargin: "4000px" },
);
document.querySelectorAll(".plot").forEach((plot) => nearing.observe(plot));

document.querySelector("nav select")?.addEventListener("change", ({ target }) => {
  for (const part of document.querySelectorAll("[data-option]")) {
    part.hidden = part.dataset.option !== target.value;
  }
  dispatchEvent(new Event("resize"));
});
