import type { KeyboardEvent } from "react";

const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export function moveFocusByArrows(event: KeyboardEvent<HTMLElement>, selector: string): void {
  const step = steps[event.key];
  if (!step || event.nativeEvent.isComposing || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  event.stopPropagation();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  stops.at((stops.indexOf(event.target as HTMLElement) + step) % stops.length)?.focus();
}
