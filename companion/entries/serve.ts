import { serve } from "../cli/commands/serve";
import { exitAfter } from "../cli/output";

exitAfter(serve());
