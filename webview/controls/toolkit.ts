// The archived toolkit's own React module registers all nineteen of its elements, which delays every page.
import { provideReactWrapper } from "@microsoft/fast-react-wrapper";
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";
import React from "react";

const wrapper = provideReactWrapper(React, provideVSCodeDesignSystem());

export const VSCodeButton = wrapper.wrap(vsCodeButton());
export const VSCodeCheckbox = wrapper.wrap(vsCodeCheckbox(), { events: { onChange: "change" } });
export const VSCodeDropdown = wrapper.wrap(vsCodeDropdown(), { events: { onChange: "change" } });
export const VSCodeOption = wrapper.wrap(vsCodeOption());
export const VSCodeTextField = wrapper.wrap(vsCodeTextField(), { events: { onInput: "input" } });
