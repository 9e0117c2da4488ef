/** On a narrow screen the sidebar is a popover, which the browser opens and dismisses. */

export const SIDEBAR_ID = "sidebar";

export function closeDrawer() {
  document.getElementById(SIDEBAR_ID)?.hidePopover();
}
