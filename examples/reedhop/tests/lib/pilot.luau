-- Plays as a person does: it looks at the world, and presses keys. It changes nothing itself.

local Pilot = {}

local PATIENCE = 20 * 60

function Pilot.hero(): Entity
	return assert(world.find("hero"), "no level is playing")
end

function Pilot.place(): vector
	return Pilot.hero():world_position()
end

function Pilot.is_grounded(): boolean
	return Pilot.hero().Character2d.on_ground
end

-- The oldest entity of that name within `reach` of `x`.
function Pilot.near(name: string, x: number, reach: number): Entity
	for _, entity in world.with("Collider2d") do
		if entity.name == name and math.abs(entity:world_position().x - x) <= reach then
			return entity
		end
	end
	error(`no {name} is near {x}`, 2)
end

local function set_key(key: string, is_down: boolean)
	if is_down ~= input.held(key) then
		(if is_down then test.hold else test.release)(key)
	end
end

-- Takes steps until `is_done`, and meanwhile steers towards the x that `aim` gives, if any.
function Pilot.wait_for(is_done: () -> any, aim: (() -> number)?)
	for _ = 1, PATIENCE do
		if is_done() then
			return
		end
		local way = 0
		if aim then
			assert(not Pilot.hero():has_tag("hurt"), `hurt at {Pilot.place()}`)
			local speed = Pilot.hero().Character2d.velocity.x
			local braking = speed * math.abs(speed) / 90
			way = aim() - Pilot.place().x - braking
		end
		set_key("right", way > 0.1)
		set_key("left", way < -0.1)
		test.step()
	end
	error(`stuck at {Pilot.place()}`, 2)
end

-- It is still at full speed when it gets there.
function Pilot.run(x: number)
	Pilot.wait_for(function()
		return Pilot.place().x >= x
	end, function()
		return math.huge
	end)
end

local function aim_at(target: number | Entity): () -> number
	return function()
		if type(target) == "number" then
			return target
		end
		return if target.exists then target:world_position().x else Pilot.place().x
	end
end

function Pilot.land(target: number | Entity)
	Pilot.wait_for(Pilot.is_grounded, aim_at(target))
end

function Pilot.stop(x: number)
	Pilot.wait_for(function()
		return math.abs(Pilot.place().x - x) < 0.3 and Pilot.hero().Character2d.velocity == vector.zero
	end, aim_at(x))
end

function Pilot.hop(target: number | Entity)
	test.hold("space")
	test.step(2)
	Pilot.land(target)
	test.release("space")
	test.step()
end

-- Stands still until the entity is within `reach` of a place.
function Pilot.await(entity: Entity, x: number, y: number, reach: number?)
	Pilot.wait_for(function()
		return vector.magnitude(entity:world_position() - vector.create(x, y)) < (reach or 0.4)
	end)
end

-- Lands on a crayfish as it comes by.
function Pilot.stomp(x: number)
	local crayfish = Pilot.near("crayfish", x, 8)
	Pilot.wait_for(function()
		return math.abs(crayfish:world_position().x - Pilot.place().x) < 2.5
	end)
	Pilot.hop(crayfish)
	assert(not crayfish.exists, `missed the crayfish at {Pilot.place()}`)
end

-- Runs onto a toadstool, and steers to `landing` once it is over `height`.
function Pilot.bounce(x: number, height: number, landing: number)
	Pilot.wait_for(function()
		return Pilot.place().y > height
	end, aim_at(x))
	Pilot.land(landing)
end

-- Boards the next gondola to pass a place, and gives it.
function Pilot.catch_gondola(x: number, y: number): Entity
	local gondola
	Pilot.wait_for(function()
		for _, each in world.tagged("gondola") do
			gondola = if vector.magnitude(each:world_position() - vector.create(x, y)) < 0.3 then each else gondola
		end
		return gondola
	end)
	Pilot.hop(gondola)
	return gondola
end

-- Runs into the goal, and waits for the next scene.
function Pilot.finish()
	local hero = Pilot.hero()
	Pilot.wait_for(function()
		return hero:has_tag("held")
	end, aim_at(math.huge))
	Pilot.wait_for(function()
		return not hero.exists and not game.loading()
	end)
end

return Pilot
