--!strict
-- Takes out of Luau's libraries whatever a replay could not repeat, and puts in what scripts add.

local engine: any = ...
local globals: any = _G
local keys_of, key_after, write = engine.keys, engine.key_after, engine.print
local plain_setmetatable, plain_move, plain_getmetatable = globals.setmetatable, table.move, getmetatable
local plain_tostring, plain_format = tostring, globals.string.format
local rawget, type, select, error = rawget, type, select, error
local pow, atan2, concat = math.pow, math.atan2, table.concat

for _, name in { "_G", "buffer", "gcinfo", "getfenv", "newproxy", "os", "setfenv" } do
	globals[name] = nil
end
globals.debug = { traceback = debug.traceback }
globals.table.foreach = nil
globals.table.freeze(getmetatable(""))

local HAS_ADDRESS = { table = true, ["function"] = true, thread = true }

local function tostring(value: any): string
	local text = plain_tostring(value)
	return HAS_ADDRESS[type(value)] and string.match(text, "^(%a+): 0x%x+$") or text
end
globals.tostring = tostring

-- Interpolated strings go through this too.
function globals.string.format(pattern: string, ...: any): string
	local values, count = nil :: any, select("#", ...)
	for index = 1, count do
		if HAS_ADDRESS[type((select(index, ...)))] then
			values = values or { ... }
			values[index] = tostring(values[index])
		end
	end
	if values then
		return plain_format(pattern, table.unpack(values, 1, count))
	end
	return plain_format(pattern, ...)
end

function globals.print(...: any)
	local words = { ... }
	for index = 1, select("#", ...) do
		words[index] = tostring(words[index])
	end
	write(concat(words, "\t"))
end

function globals.setmetatable(object: any, metatable: any): any
	if type(metatable) == "table" then
		if rawget(metatable, "__mode") ~= nil then
			error("a weak table forgets at times that no replay could repeat; use a plain one", 0)
		elseif rawget(metatable, "__pow") ~= nil then
			error("`^` takes numbers alone; use a method in place of `__pow`", 0)
		end
	end
	return plain_setmetatable(object, metatable)
end

function globals.table.move(from: any, first: number, last: number, at: number, to: any): any
	-- Nothing could interrupt it.
	if last - first > 2 ^ 23 then
		error("table.move: that is more items than a table can hold", 0)
	end
	return plain_move(from, first, last, at, to)
end

function globals.vector.angle(a: vector, b: vector, axis: vector?): number
	local cross = vector.cross(a, b)
	local angle = atan2(vector.magnitude(cross), vector.dot(a, b))
	return if axis and vector.dot(cross, axis) < 0 then -angle else angle
end

globals.next = key_after

function globals.pairs(object: any): (any, any, nil)
	if type(object) ~= "table" then
		error(`pairs: expected a table, but found {typeof(object)}`, 0)
	end
	return key_after, object, nil
end

-- Every `for … in` loop goes through this.
function globals.__ordered(subject: any, object: any, start: any): (any, any, any)
	if subject == key_after and start == nil and type(object) == "table" then
		subject = object
	elseif type(subject) ~= "table" then
		return subject, object, start
	else
		local metatable = plain_getmetatable(subject)
		if type(metatable) == "table" and (rawget(metatable, "__iter") or rawget(metatable, "__call")) then
			return subject, object, start
		end
	end

	local keys, index = keys_of(subject), 0
	if not keys then
		return subject, nil, nil
	end
	return function(): (any, any)
		while index < #keys do
			index += 1
			local key = keys[index]
			local value = rawget(subject, key)
			if value ~= nil then
				return key, value
			end
		end
		return nil, nil
	end, nil, nil
end

-- `a ^ b` has become `a ^ __power ^ b`, which Luau works out from the right.
local power, exponent = {}, 0
globals.__power = plain_setmetatable(power, {
	__metatable = false,
	__pow = function(left: any, right: any): any
		if left == power then
			exponent = right
			return power
		end
		return pow(left, exponent)
	end,
})

globals.field = {
	entity = function(): any
		return { ["$entity"] = true }
	end,
	asset = function(path: string?): any
		return { ["$asset"] = path or true }
	end,
	replicated = function(default: any, options: any): any
		return { ["$replicate"] = options or {}, default = default }
	end,
}

function engine.test(chunk: () -> any, case: string?): () -> any
	return function(): any
		local cases = chunk()
		if case == nil then
			for name, value in (if type(cases) == "table" then cases else {}) :: { [any]: any } do
				if type(value) == "table" or (type(value) == "function" and type(name) ~= "string") then
					error(`nothing would run {name}; return a table of functions, each with a name`, 0)
				end
			end
			return cases
		elseif type(cases) ~= "table" or type(cases[case]) ~= "function" then
			error(`the file returns no function called {case}`, 0)
		end
		cases[case]()
		return nil
	end
end
