for (const film of document.querySelectorAll(".film")) {
  const frames = JSON.parse(film.querySelector("script").textContent);
  const [button, slider, clock] = film.children;
  const image = film.parentElement.querySelector("img");
  let timer = null;

  const show = () => {
    [clock.textContent, image.src] = frames[slider.value];
  };
  const stop = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  };
  const advance = () => {
    slider.value = (Number(slider.value) + 1) % frames.length;
    show();
  };

  slider.addEventListener("input", () => {
    stop();
    show();
  });
  button.addEventListener("click", () => {
    if (timer !== null) {
      stop();
      return;
    }
    timer = setInterval(advance, Math.min(Math.max(6000 / frames.length, 80), 400));
    button.textContent = "Pause";
  });
}
