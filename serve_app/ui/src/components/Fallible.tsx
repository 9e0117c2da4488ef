import { Component, type ReactNode } from "react";

/** Keeps a part that cannot be shown from taking the whole page with it. */
export class Fallible extends Component<{ children: ReactNode; otherwise: ReactNode }> {
  state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  render() {
    return this.state.failed ? this.props.otherwise : this.props.children;
  }
}
