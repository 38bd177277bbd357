import { loads } from "orograph";
import { sourceOf, Viewer } from "orograph/three";

const graph = await loads(`<graph version="2"><world size="512" samples="257" margin="auto" sea-level="0"/>
  <use id="w" graph="world.xml"/></graph>`);
const viewer = new Viewer(document.querySelector("canvas"));
viewer.show(await sourceOf(graph, "w.height", ["w.color", "w.water", "w.plants"]));
viewer.setMode("walk");
const ground = ({ x, y }) => `The ground at ${x.toFixed()}, ${y.toFixed()} is ${viewer.landscape.heightAt(x, y).toFixed(1)} m high.`;
viewer.onChange = () => (document.querySelector("output").value = ground(viewer.camera.target));
