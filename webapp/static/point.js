// Lets the player point at a card on the photo. The first tap zooms in, so that the next can be exact.
"use strict";

(() => {
  const ZOOM = 3;
  const MARK_SHARE = 1 / 14;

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
  });
})();
