--!strict
-- What the player has chosen. It is in `storage`, so it outlives the run.

local Preferences = { BUSES = { "master", "music", "effects" } }

function Preferences.volume(bus: string): number
	return storage.get(bus) or 0.8
end

function Preferences.fullscreen(): boolean
	return storage.get("fullscreen") == true
end

function Preferences.apply()
	for _, bus in Preferences.BUSES do
		sound.set_bus_volume(bus, Preferences.volume(bus))
	end
	if storage.get("fullscreen") ~= nil then
		window.set_fullscreen(Preferences.fullscreen())
	end
end

return Preferences
