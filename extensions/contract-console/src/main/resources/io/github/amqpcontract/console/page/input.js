// Two rules for the mouse and the keyboard that hold on every view.

/**
 * A double click or a held key presses a button once. The first press often changes the page, so the second would
 * otherwise land on whatever has moved under the pointer.
 */
export function pressOnce() {
  /** @param {Event} event */
  const isOnButton = ({ target }) => target instanceof Element && target.closest('button') !== null;
  /** @param {Event} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  let beganOnButton = false;
  /** @param {MouseEvent} event */
  const ignoreRepeat = (event) => {
    if (event.detail <= 1) beganOnButton = isOnButton(event);
    else if (beganOnButton || isOnButton(event)) swallow(event);
  };
  addEventListener('mousedown', ignoreRepeat, true);
  addEventListener('click', ignoreRepeat, true);
  addEventListener(
    'keydown',
    (event) => event.repeat && event.key === 'Enter' && isOnButton(event) && swallow(event),
    true,
  );
}

/**
 * When the element with the focus is moved or removed, the browser starts the Tab key from the top again. This gives
 * the focus back to that element, or else to the nearest one that was around it.
 */
export function keepFocus() {
  /** @type {EventTarget[]} */
  let around = [];
  addEventListener('focusin', (event) => {
    around = event.composedPath();
  });
  addEventListener('pointerdown', () => {
    around = [];
  });
  new MutationObserver(() => {
    const nearest = around.find((each) => each instanceof HTMLElement && each.isConnected && each.checkVisibility());
    if (document.activeElement === document.body && nearest instanceof HTMLElement && nearest !== document.body) {
      if (nearest.tabIndex < 0) nearest.tabIndex = -1;
      nearest.focus({ preventScroll: true });
    }
  }).observe(document.body, { childList: true, subtree: true });
}
