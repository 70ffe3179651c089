--!strict
-- Timers, tweens and sequences. Each is a task: plain data that names methods, so that snapshots,
-- saved games and reloads keep it like any other state.

local engine: any = ...
local tasks_of, new_id, ease, resolve, fit = engine.tasks, engine.new_id, engine.ease, engine.resolve, engine.fit
local type, error, next, timer = type, error, next, timer :: any

-- A step takes `seconds`, tweening `field` if it names one, and then calls `call` if it names one.
type Step = {
	seconds: number?,
	entity: any,
	field: string?,
	from: any,
	to: any,
	ease: string?,
	call: string?,
	with: { any }?,
}

-- `from` and `to` are the ends of the tween under way. One whose `at` is 0 has ended.
type Task = { id: number, steps: { Step }, at: number, elapsed: number, loops: boolean?, from: any, to: any }

local KEYS = { seconds = true, entity = true, field = true, from = true, to = true, ease = true, call = true, with = true }

-- A step's length is a 32-bit number, so sixty of them may fall just short of a second.
local NEARLY = 1 - 1e-6

local function fail(message: string): never
	return error(`timer: {message}`, 0)
end

-- The name after "self.", if the step tweens one of the script's own fields.
local function own_field(step: Step): string?
	return string.match(step.field :: string, "^self%.(.+)")
end

local function ends_of(self: any, step: Step): (any, any)
	local own = own_field(step)
	if own then
		local from = if step.from == nil then self[own] else step.from
		if type(from) ~= type(step.to) then
			fail(`{step.field} is {type(from)}, so it cannot go to a {type(step.to)}`)
		end
		return from, step.to
	end
	local entity, field = step.entity or self.entity, step.field
	local from = if step.from == nil then entity:get(field) else resolve(entity, field, step.from)
	return from, resolve(entity, field, step.to)
end

-- What is not made of numbers changes at the end.
local function blend(from: any, to: any, amount: number): any
	local kind = type(to)
	if kind ~= type(from) then
		return from
	elseif kind == "number" or kind == "vector" then
		return from + (to - from) * amount
	elseif kind ~= "table" then
		return from
	end
	local between = table.clone(from)
	for key, part in from do
		between[key] = blend(part, to[key], amount)
	end
	return between
end

local function tween(self: any, task: Task, step: Step, progress: number)
	local own, entity = own_field(step), step.entity or self.entity
	if not own and not entity.exists then
		return
	elseif task.to == nil then
		task.from, task.to = ends_of(self, step)
	end
	local value = if progress >= 1 then task.to else blend(task.from, task.to, ease(step.ease, progress))
	if own then
		self[own] = value
	else
		fit(entity, step.field, value)
	end
end

local function call(self: any, step: Step)
	local method, arguments = self[step.call], step.with
	if type(method) ~= "function" then
		fail(`the script has no method called {step.call}`)
	elseif arguments then
		method(self, table.unpack(arguments, 1, table.maxn(arguments)))
	else
		method(self)
	end
end

-- Such a loop goes round once a step.
local function takes_no_time(task: Task): boolean
	for _, step in ipairs(task.steps) do
		if (step.seconds or 0) > 0 then
			return false
		end
	end
	return true
end

-- Returns false if the script has ended on the way.
local function run(self: any, tasks: { Task }, task: Task, dt: number): boolean
	task.elapsed += dt
	while task.at > 0 do
		local step = task.steps[task.at]
		local seconds = step.seconds or 0
		local is_over = task.elapsed >= seconds * NEARLY
		if step.field then
			tween(self, task, step, if is_over then 1 else task.elapsed / seconds)
		end
		if not is_over then
			break
		end
		-- What is left over goes to the next step, so that a loop keeps time.
		task.elapsed, task.from, task.to = math.max(task.elapsed - seconds, 0), nil, nil
		task.at = if task.at < #task.steps then task.at + 1 elseif task.loops then 1 else 0
		local is_new_lap = task.at == 1
		if step.call then
			call(self, step)
			if tasks_of(self) ~= tasks then
				return false
			end
		end
		if is_new_lap and takes_no_time(task) then
			task.elapsed = 0
			break
		end
	end
	return true
end

function engine.advance(self: any, tasks: { Task }, dt: number)
	for index = 1, #tasks do
		if not run(self, tasks, tasks[index], dt) then
			return
		end
	end
	local kept = 0
	for index = 1, #tasks do
		if tasks[index].at > 0 then
			kept += 1
			tasks[kept] = tasks[index]
		end
	end
	for index = #tasks, kept + 1, -1 do
		tasks[index] = nil :: any
	end
end

local function checked(self: any, step: any): Step
	if type(step) ~= "table" then
		fail(`expected a table such as \{ seconds = 1, call = "open" }, but found a {type(step)}`)
	end
	local key = next(step)
	while key ~= nil do
		if not KEYS[key] then
			fail(`unknown key {key}; use seconds, call, with, field, entity, from, to and ease`)
		end
		key = next(step, key)
	end
	if step.seconds ~= nil and not (type(step.seconds) == "number" and step.seconds >= 0) then
		fail(`expected 0 or more seconds, but found {step.seconds}`)
	elseif type(step.call) == "function" then
		fail("no snapshot or reload would keep a function; give the name of a method, in quotes")
	elseif step.call ~= nil and type(self[step.call]) ~= "function" then
		fail(`the script has no method called {step.call}`)
	elseif step.with ~= nil and type(step.with) ~= "table" then
		fail("`with` must be a list of arguments")
	elseif (step.field ~= nil or step.to ~= nil) and (type(step.field) ~= "string" or step.to == nil) then
		fail('a tween needs `field` and `to`, as in { field = "Sprite.color.a", to = 0, seconds = 1 }')
	end
	if step.field then
		ease(step.ease, 0)
		ends_of(self, step)
	end
	return table.clone(step)
end

local function start(self: any, steps: { any }, loops: boolean?): number
	local tasks = tasks_of(self)
	if not tasks then
		return 0
	elseif type(steps) ~= "table" or #steps == 0 then
		fail("a sequence needs a list of steps")
	end
	local task: Task = { id = 0, steps = table.create(#steps) :: any, at = 1, elapsed = 0, loops = loops or nil }
	for index, step in ipairs(steps) do
		task.steps[index] = checked(self, step)
	end
	task.id = new_id()
	table.insert(tasks, task)
	return task.id
end

local function delayed(self: any, seconds: number?, method: string?, loops: boolean, ...: any): number
	if tasks_of(self) and (seconds == nil or method == nil) then
		fail("expected `self`, the seconds and the name of a method")
	end
	return start(self, { { seconds = seconds, call = method, with = if select("#", ...) > 0 then { ... } else nil } }, loops)
end

function timer.after(self: any, seconds: number, method: string, ...: any): number
	return delayed(self, seconds, method, false, ...)
end

function timer.every(self: any, seconds: number, method: string, ...: any): number
	return delayed(self, seconds, method, true, ...)
end

function timer.tween(self: any, step: Step): number
	return start(self, { step })
end

function timer.sequence(self: any, steps: { Step }): number
	return start(self, steps)
end

function timer.loop(self: any, steps: { Step }): number
	return start(self, steps, true)
end

function timer.cancel(self: any, id: number?)
	for _, task in ipairs((tasks_of(self) or {}) :: { Task }) do
		if task.id == id then
			task.at = 0
		end
	end
end

function timer.cancel_all(self: any)
	for _, task in ipairs((tasks_of(self) or {}) :: { Task }) do
		task.at = 0
	end
end
