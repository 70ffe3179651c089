-- Shoves ducks about, until one quacks at it. Nothing here knows of the network: the server runs it, and
-- the players see where it goes.

local Pike = { speed = 1.3, heading = vector.create(-1, 0, 0), fright = 0, threat = vector.zero }

type Pike = typeof(Pike) & { entity: Entity }

local CORNER = vector.create(6.3, 3.2, 0)
local EARSHOT = 3

local function nearest_duck(place: vector): Entity?
	local nearest, least = nil :: Entity?, math.huge
	for _, duck in world.tagged("duck") do
		local distance = vector.magnitude(duck:world_position() - place)
		if distance < least then
			nearest, least = duck, distance
		end
	end
	return nearest
end

local function toward(from: vector, to: vector): vector
	return (to - from) / math.max(vector.magnitude(to - from), 0.01)
end

function Pike.hear_quack(self: Pike, place: vector)
	if vector.magnitude(place - self.entity:world_position()) < EARSHOT then
		self.fright, self.threat = 2.5, place
	end
end

function Pike.update(self: Pike, dt: number)
	local transform = self.entity.Transform
	local place = transform.position
	local duck = if #net.players() >= 2 then nearest_duck(place) else nil
	local goal = if duck then duck:world_position() else CORNER * vector.create(math.cos(time.now() / 3), 0.5, 0)
	self.fright = math.max(self.fright - dt, 0)

	local wanted = if self.fright > 0 then toward(self.threat, place) * 2.5 else toward(place, goal)
	self.heading += (wanted - self.heading) * 2.5 * dt
	transform.position = vector.clamp(place + self.heading * self.speed * dt, -CORNER, CORNER)
	transform.rotation = vector.create(0, 0, math.deg(math.atan2(self.heading.y, self.heading.x)))

	if duck and self.fright == 0 and vector.magnitude(goal - place) < 0.9 then
		duck.Character2d.velocity = toward(place, goal) * 11
		self.fright, self.threat = 0.6, goal
	end
end

return Pike
