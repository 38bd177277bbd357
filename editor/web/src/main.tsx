import { server } from "./engine/server";
import { takeCarriedDrafts } from "./engine/tabs";
import { openPage } from "./page";

takeCarriedDrafts();
openPage(server);
