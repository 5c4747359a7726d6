/** A ref, for the place where the keyboard goes on after a view has been replaced. */
export const focusOnMount = (element: HTMLElement | null): void => element?.focus();
