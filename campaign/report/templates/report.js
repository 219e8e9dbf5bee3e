"use strict";

document.getElementById("safe-colours").addEventListener("change", (event) => {
  document.body.dataset.palette = event.target.checked ? "safe" : "paper";
});

// The page holds each SVG once.
for (const chart of document.querySelectorAll(".chart")) {
  chart.querySelector("a[download$='.svg']").href = chart.querySelector("img").src;
}

for (const slider of document.querySelectorAll(".slider")) {
  const frames = [...slider.querySelectorAll(".frame")];
  const range = slider.querySelector("input");
  const button = slider.querySelector("button");
  let timer = null;

  const show = (index) => {
    range.value = index;
    frames.forEach((frame, i) => (frame.hidden = i !== index));
    slider.querySelector("output").value = frames[index].dataset.label;
  };
  const play = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(() => show((range.valueAsNumber + 1) % frames.length), 250) : null;
    button.textContent = playing ? "Pause" : "Play";
  };

  button.addEventListener("click", () => play(timer === null));
  range.addEventListener("input", () => {
    play(false);
    show(range.valueAsNumber);
  });
}
