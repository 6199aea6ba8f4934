/** What vendor/idiomorph.min.js defines. */
declare const Idiomorph: {
  morph(old: Element, next: Element, options?: { [option: string]: unknown }): void;
};
