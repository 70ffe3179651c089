--!strict
-- Names for keys, and changing those of an action.

local Keys = { ACTIONS = { "swim_left", "swim_right", "jump" } }

local PAD_NAMES: { [string]: string } = { pad_south = "Pad A", pad_east = "Pad B", pad_west = "Pad X", pad_north = "Pad Y" }

local function is_on_pad(key: string): boolean
	return key:find("^pad_") ~= nil or key:find("_stick_") ~= nil or key:find("_bumper$") ~= nil or key:find("_trigger$") ~= nil
end

local function name_of(key: string): string
	local words = key:gsub("^digit", ""):gsub("^left_stick", "stick"):gsub("_", " ")
	return PAD_NAMES[key] or words:sub(1, 1):upper() .. words:sub(2)
end

local function place_of(action: string, key: Key): number
	for place, other in input.keys(action) do
		if is_on_pad(other) == is_on_pad(key) then
			return place
		end
	end
	return #input.keys(action) + 1
end

local function put(action: string, key: Key)
	local keys = table.clone(input.keys(action))
	keys[place_of(action, key)] = key
	input.rebind(action, keys)
end

function Keys.describe(action: string): string
	local names = {}
	for _, key in input.keys(action) do
		table.insert(names, name_of(key))
	end
	return table.concat(names, "  ·  ")
end

-- An action has one key on the keyboard and one on the gamepad. Another that had this key gets the old one.
function Keys.rebind(action: string, key: Key)
	local old = input.keys(action)[place_of(action, key)]
	for _, other in Keys.ACTIONS do
		if old and other ~= action and table.find(input.keys(other), key) then
			put(other, old)
		end
	end
	put(action, key)
end

return Keys
