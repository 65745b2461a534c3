import { KINDS } from "../../src/homelab/kinds.ts";
import { arg } from "../../src/mcp/schema.ts";
import { type Declare, hostArgument as hostname, reloadTool, toolMaker } from "./declare.ts";

const load = () => import("../../src/homelab/docker/docker.ts");
const container = arg.string("Its name or id", { maxLength: 255 });

export const declare: Declare = (lab) => {
  const tool = toolMaker(lab, "docker", load);
  const tools = [
    tool({
      name: "docker_list_containers",
      description: "List a Docker or Podman host's containers, stopped ones too, with image, state and ports.",
      input: { hostname },
      run: (code, context, args) => code.listContainers(context, args.hostname),
    }),
    tool({
      name: "docker_list_all_hosts",
      description: "List every Docker and Podman host, with the names of its running and stopped containers.",
      run: (code, context) => code.listHosts(context),
    }),
    tool({
      name: "docker_get_stats",
      description: "Get the CPU, memory and network use of each running container on a Docker or Podman host.",
      input: { hostname },
      run: (code, context, args) => code.stats(context, args.hostname),
    }),
    tool({
      name: "docker_get_container_details",
      description: "Inspect a Docker or Podman container: state, health, restarts, ports and mounts.",
      input: { hostname, container },
      required: ["container"],
      run: (code, context, args) => code.containerDetails(context, args.hostname, args.container),
    }),
    tool({
      name: "docker_get_container_logs",
      description: "Get the last lines of a Docker or Podman container's log.",
      input: { hostname, container, tail: arg.integer("Lines. Default 100", { minimum: 1, maximum: 5000 }) },
      required: ["container"],
      run: (code, context, args) => code.containerLogs(context, args.hostname, args.container, args.tail ?? 100),
    }),
    reloadTool(lab, "docker", KINDS.docker, KINDS.podman),
  ];
  return { title: KINDS.docker.title, tools, load };
};
