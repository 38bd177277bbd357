import { server } from "./engine/server";
import { openPage } from "./page";

openPage(server);
