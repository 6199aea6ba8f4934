// Taps on a photo: pointing at a card, where the first tap zooms in, and picking cards out of a pile.
"use strict";

(() => {
  const ZOOM = 3;
  const MARK_SHARE = 1 / 14;
  const REACH_PX = 60;

  /** @param {HTMLFormElement} form @param {boolean} pointed */
  function offer(form, pointed) {
    for (const button of form.querySelectorAll("button")) button.hidden = !pointed;
  }

  /** @param {HTMLFormElement} form */
  function zoomOut(form) {
    for (const photo of form.querySelectorAll("svg")) {
      if (!photo.dataset.zoomedFrom) continue;
      photo.setAttribute("viewBox", photo.dataset.zoomedFrom);
      photo.querySelector("circle")?.setAttribute("r", "0");
      delete photo.dataset.zoomedFrom;
    }
    offer(form, false);
  }

  /** @param {HTMLFormElement} form @param {SVGSVGElement} photo @param {MouseEvent} tap */
  function point(form, photo, tap) {
    const image = /** @type {SVGImageElement} */ (photo.querySelector("image"));
    const { x, y } = new DOMPoint(tap.clientX, tap.clientY).matrixTransform(photo.getScreenCTM()?.inverse());
    const place = { x: x / image.width.baseVal.value, y: y / image.height.baseVal.value };
    if (Object.values(place).some((share) => share < 0 || share > 1)) return;
    if (!photo.dataset.zoomedFrom) {
      zoomOut(form);
      const [width, height] = [photo.viewBox.baseVal.width / ZOOM, photo.viewBox.baseVal.height / ZOOM];
      photo.dataset.zoomedFrom = photo.getAttribute("viewBox") ?? "";
      photo.setAttribute("viewBox", [x - width / 2, y - height / 2, width, height].join(" "));
    }
    for (const [name, value] of Object.entries({ cx: x, cy: y, r: photo.viewBox.baseVal.width * MARK_SHARE })) {
      photo.querySelector("circle")?.setAttribute(name, String(value));
    }
    for (const [name, value] of Object.entries({ ...place, photo: photo.dataset.photoId })) {
      /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = String(value);
    }
    offer(form, true);
  }

  document.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    const form = /** @type {HTMLFormElement | null} */ (target.closest("#point"));
    const photo = /** @type {SVGSVGElement | null} */ (target.closest("[data-photo-id]"));
    if (form && photo) point(form, photo, event);
    else if (form && target.closest("[data-whole]")) zoomOut(form);
    else if (target.closest(".picking")) pick(event);
  });

  /** @param {Element} corner */
  const tickOf = (corner) => /** @type {HTMLInputElement} */ (document.getElementById(corner.getAttribute("data-pick") ?? ""));

  /** A corner is smaller than a finger, so the nearest is meant. @param {MouseEvent} tap */
  function pick(tap) {
    /** @param {Element} corner */
    function distance(corner) {
      const { x, y, width, height } = corner.getBoundingClientRect();
      return Math.hypot(x + width / 2 - tap.clientX, y + height / 2 - tap.clientY);
    }
    const [nearest] = [...document.querySelectorAll("[data-pick]")].sort((one, other) => distance(one) - distance(other));
    if (!nearest || distance(nearest) > REACH_PX) return;
    for (const other of document.querySelectorAll("[data-unless-picking]")) other.setAttribute("hidden", "");
    document.getElementById("move")?.setAttribute("open", "");
    tickOf(nearest).click();
  }

  document.addEventListener("change", () => {
    for (const corner of document.querySelectorAll("[data-pick]")) corner.classList.toggle("picked", tickOf(corner).checked);
  });
})();
