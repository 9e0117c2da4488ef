import { useEffect, useState } from "react";
import { attach } from "../../store/uploads";

/** Attaches what is dropped anywhere on the page, and tells whether files hover over it. */
export function useDroppedFiles(roomId: string) {
  const [isHovering, setIsHovering] = useState(false);

  useEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setIsHovering(event.type === "dragover" || (event.type === "dragleave" && !!event.relatedTarget));
      if (event.type === "drop") attach(roomId, event.dataTransfer.files);
    }
    const stop = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, stop);
    return () => stop.abort();
  }, [roomId]);

  return isHovering;
}
