--!strict
-- What the player has chosen. It is in `storage`, so it outlives the run.

local Preferences = {}

function Preferences.volume(): number
	return storage.get("volume") or 0.8
end

function Preferences.name(): string
	local name = storage.get("name")
	return if name and name ~= "" then name else text.translate("nameless")
end

function Preferences.apply()
	sound.set_bus_volume("master", Preferences.volume())
	if table.find(text.languages(), storage.get("language") or "") then
		text.set_language(storage.get("language"))
	end
	if storage.get("fullscreen") ~= nil then
		window.set_fullscreen(storage.get("fullscreen"))
	end
end

return Preferences
