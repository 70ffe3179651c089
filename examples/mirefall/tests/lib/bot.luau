-- Plays a knight with the stick and the buttons alone, by what a player can see.

local Combat = require("scripts/combat")

local Bot = {}

local UP = vector.create(0, 1, 0)

function Bot.knight(player: number): Entity
	for _, knight in world.tagged("knight") do
		if knight:owner() == player then
			return knight
		end
	end
	error(`player {player} has no knight`)
end

function Bot.rules(): any
	return assert(world.find("rules")):script()
end

-- Takes steps until something holds, and calls `meanwhile` before every third.
function Bot.wait_for(what: string, seconds: number, holds: () -> any, meanwhile: (() -> ())?)
	local deadline = time.now() + seconds
	while not holds() do
		assert(time.now() < deadline, `never: {what}`)
		if meanwhile then
			meanwhile()
		end
		test.step(if meanwhile then 3 else 1)
	end
end

-- Pushes the stick so that the knight heads this way in the world.
function Bot.steer(knight: Entity, way: vector)
	local view = knight:script().view
	local stick = vector.create(vector.dot(way, vector.cross(view, UP)), vector.dot(way, view), 0)
	test.steer("move", stick / math.max(vector.magnitude(stick), 0.01))
end

local function attack(knight: Entity, target: Entity)
	local way = Combat.between(knight, target)
	if vector.magnitude(way) < (if target:has_tag("king") then 3 else 2.3) then
		Bot.steer(knight, way)
		test.press("attack")
	else
		local points = nav.path(knight:world_position(), target:world_position()).points
		Bot.steer(knight, points[math.min(2, #points)] - knight:world_position())
	end
end

-- What is about to land on the knight: a ring that is nearly full, or a foe at the end of its wind-up.
local function threat(knight: Entity): Entity?
	for _, ring in world.tagged("warning") do
		local warning = ring:script()
		local is_inside = vector.magnitude(Combat.between(ring, knight)) < warning.radius + 0.5
		if is_inside and warning.fill > 0.76 and warning.fill < 1 then
			return ring
		end
	end
	for _, foe in world.tagged("foe") do
		local playing = animation.playing(foe)
		local is_biting = playing and playing.name == "Attack" and playing.progress > 0.42 and playing.progress < 0.6
		if is_biting and vector.magnitude(Combat.between(foe, knight)) < 2.8 then
			return foe
		end
	end
	return nil
end

function Bot.ring_the_bell(knight: Entity)
	Bot.wait_for("the bell rings", 10, function()
		return Bot.rules().phase ~= "waiting"
	end, function()
		attack(knight, assert(world.find("bell")))
	end)
	Bot.steer(knight, vector.zero)
end

-- One decision.
function Bot.fight(knight: Entity)
	local danger, foe = threat(knight), Combat.nearest(knight, "foe")
	if danger then
		Bot.steer(knight, Combat.between(danger, knight))
		test.press("dodge")
	elseif foe then
		attack(knight, foe)
	else
		Bot.steer(knight, vector.zero)
	end
end

return Bot
