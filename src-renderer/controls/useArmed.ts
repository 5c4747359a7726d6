import { useEffect, useState } from "react";

/** False for a moment after `subject` appears, so that a key or click meant for something else cannot answer it. */
export function useArmed(subject: string): boolean {
  const [armedFor, setArmedFor] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setArmedFor(subject), 600);
    return () => clearTimeout(timer);
  }, [subject]);
  return armedFor === subject;
}
