"""Starts Home Assistant's own core on loopback, with a small home, and prints an access token.

`hass` itself would also load the frontend, the cloud and discovery. Usage: home_assistant.py FOLDER PORT
"""

import asyncio
import socket
import sys
from datetime import timedelta
from types import MappingProxyType

from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.components import light
from homeassistant.components.switch import SwitchEntity
from homeassistant.components.light import ColorMode, LightEntity
from homeassistant.core_config import async_process_ha_core_config
from homeassistant.helpers import area_registry, device_registry, entity_registry, floor_registry, service
from homeassistant.setup import async_setup_component


def loopback_only(event, args):
    """Home Assistant falls back to every interface when its port is taken, and looks for its outside address."""
    if event in ("socket.bind", "socket.connect", "socket.sendto") and args[0].family in (socket.AF_INET, socket.AF_INET6):
        if not args[1][0].startswith("127."):
            raise OSError("only loopback is allowed")


class Lamp(LightEntity):
    _attr_name = "Desk"
    _attr_is_on = False
    _attr_color_mode = ColorMode.ONOFF
    _attr_supported_color_modes = {ColorMode.ONOFF}

    async def async_turn_on(self, **_):
        self._attr_is_on = True

    async def async_turn_off(self, **_):
        self._attr_is_on = False


class Relay(SwitchEntity):
    _attr_is_on = False

    def __init__(self, name):
        self._attr_name = self._attr_unique_id = name

    async def async_turn_on(self, **_):
        self._attr_is_on = True


async def wire_gate(hass):
    """Two relays in the garden, one of them shown as a lock."""
    await hass.data["switch"].async_add_entities([Relay("Gate relay"), Relay("Pond")])
    garden = area_registry.async_get(hass).async_create("Garden")
    for relay in ("switch.gate_relay", "switch.pond"):
        entity_registry.async_get(hass).async_update_entity(relay, area_id=garden.id)
    flow = await hass.config_entries.flow.async_init("switch_as_x", context={"source": "user"})
    await hass.config_entries.flow.async_configure(flow["flow_id"], {"entity_id": "switch.gate_relay", "target_domain": "lock"})


def integration(hass, domain):
    facts = dict(data={}, discovery_keys=MappingProxyType({}), minor_version=1, options={}, source="user")
    entry = config_entries.ConfigEntry(**facts, domain=domain, subentries_data=(), title=domain, unique_id=None, version=1)
    hass.config_entries._entries[entry.entry_id] = entry
    return {"config_entry_id": entry.entry_id}


def furnish(hass):
    devices, entities = device_registry.async_get(hass), entity_registry.async_get(hass)
    floor = floor_registry.async_get(hass).async_create("Upstairs")
    study = area_registry.async_get(hass).async_create("Study", floor_id=floor.floor_id)
    maker, router = integration(hass, "maker"), integration(hass, "router")
    mac = {("mac", "00:11:22:33:44:01")}
    facts = dict(name="Power strip", manufacturer="Acme", model="PS-4", serial_number="PS4-000123")
    strip = devices.async_get_or_create(**maker, **facts, identifiers={("maker", "strip")}, connections=mac)
    devices.async_update_device(strip.id, area_id=study.id)
    devices.async_get_or_create(**router, connections=mac)
    devices.async_get_or_create(**maker, identifiers={("maker", "sun")}, name="Sun", entry_type=device_registry.DeviceEntryType.SERVICE)
    outlet = strip
    if hasattr(devices, "async_get_or_create_child"):
        outlet = devices.async_get_or_create_child(**maker, identifiers={("maker", "outlet")}, name="Outlet", parent_device_id=strip.id)
    entry = hass.config_entries.async_get_entry(maker["config_entry_id"])
    switch = entities.async_get_or_create("switch", "maker", "outlet", config_entry=entry, device_id=outlet.id)
    hass.states.async_set(switch.entity_id, "unavailable")
    hass.states.async_set("lock.front", "locked")


async def main(folder, port):
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    # Describing services would import every kind of entity, and with them the libraries for speech and video.
    service._base_components = lambda: {"light": light}
    loader.async_setup(hass)
    config = {
        "http": {"server_host": ["127.0.0.1"], "server_port": port},
        "scene": [
            {"platform": "homeassistant", "states": [
                {"name": "Dark", "entities": {"light.desk": "off"}},
                {"name": "Arrive", "entities": {"lock.front": "unlocked"}},
            ]}
        ],
    }
    hass.config_entries = config_entries.ConfigEntries(hass, config)
    await bootstrap.async_load_base_functionality(hass)
    await async_process_ha_core_config(hass, {})
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    for domain in ("homeassistant", "network", "http", "api", "websocket_api", "config", "light", "switch", "scene"):
        if not await async_setup_component(hass, domain, config):
            sys.exit(f"{domain} did not start")
    await hass.data["light"].async_add_entities([Lamp()])
    furnish(hass)
    await wire_gate(hass)
    user = await hass.auth.async_create_user("Owner", group_ids=["system-users"])
    refresh = await hass.auth.async_create_refresh_token(
        user, client_name="tests", token_type="long_lived_access_token", access_token_expiration=timedelta(days=1)
    )
    await hass.async_start()
    print("token", hass.auth.async_create_access_token(refresh), flush=True)
    await asyncio.Event().wait()


sys.addaudithook(loopback_only)
asyncio.run(main(sys.argv[1], int(sys.argv[2])))
