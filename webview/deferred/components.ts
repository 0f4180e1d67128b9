// The entry point of the panel's second script.
import "./toolkit";
import { NodeDetail } from "../detail/node-detail";
import { GrowthTool } from "../drawer/growth-tool";
import { SizeTool } from "../drawer/size-tool";
import { ChangesTab } from "../views/check/changes-tab";
import { CheckTab } from "../views/check/check-tab";
import { CompareTab } from "../views/compare/compare-tab";
import { DataTab } from "../views/data/data-tab";
import { EnsembleTab } from "../views/ensemble/ensemble-tab";
import { CursorWaterfall } from "../views/explain/row-waterfall";
import { RegionsTab } from "../views/regions/regions-tab";
import { ScoresTab } from "../views/scores/scores-tab";
import { SegmentsTab } from "../views/segments/segments-tab";
import type { Components } from ".";

export const components: Components = {
  ChangesTab,
  CheckTab,
  CompareTab,
  CursorWaterfall,
  DataTab,
  EnsembleTab,
  GrowthTool,
  NodeDetail,
  RegionsTab,
  ScoresTab,
  SegmentsTab,
  SizeTool,
};
