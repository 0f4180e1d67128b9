// Defines the toolkit's elements, which only controls.tsx draws.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeTextField(),
);

// The toolkit starts to follow the theme at this event, and has usually missed it.
if (document.readyState === "complete") dispatchEvent(new Event("load"));
